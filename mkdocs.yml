site_name: discas
site_dir: build/site
strict: true
# The site also works when it is opened from disk.
use_directory_urls: false
hooks: [tools/site_links.py]
exclude_docs: "*.py"

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  # It would be fetched from another site.
  highlightjs: false

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      # As GitHub spells the anchors.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            show_source: false
            show_root_heading: true
            heading_level: 3
            members_order: source
            merge_init_into_class: true

nav:
  - Start:
      - index.md
      - tutorial.md
      - glossary.md
  - Guides:
      - documents.md
      - tables.md
      - findings.md
      - statistics.md
      - checked-samples.md
      - review.md
      - agreement.md
      - viewing.md
      - inception.md
      - languages.md
      - batch.md
      - python.md
      - programs.md
      - extracts.md
      - service.md
      - pipelines.md
      - plugins.md
      - language-model.md
      - training.md
      - evaluation.md
      - experiments.md
      - new-language.md
  - Reference:
      - command-line.md
      - api.md
      - formats.md
      - type-system.md
      - limits.md
      - scores.md
      - speed.md
      - changelog.md
  - How it works:
      - neural-annotators.md
      - fast.md
      - trees.md
      - layout.md
      - edu-annotators.md
      - relation-annotators.md
      - classifiers.md
      - parsers.md
      - architecture.md
      - contributing.md
