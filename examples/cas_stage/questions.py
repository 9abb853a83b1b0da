import discas


class Questions(discas.CasAnnotator):
    requires = provides = ("EDU",)

    def process_cas(self, cas):
        for edu in cas.select("discas.type.EDU"):
            if edu.get_covered_text().endswith("?"):
                edu.label = "question"
