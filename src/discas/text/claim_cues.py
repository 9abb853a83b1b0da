"""The words that show what a claim depends on, by language. The lists are model-written.

Each is a regular expression over text in lower case. A cue too many only makes a summary longer,
so the lists of what must stay are generous, and those of what may go are short.
"""

from functools import cache
from typing import Final, NamedTuple, TypeAlias

import regex

from discas.core.languages import UNDETERMINED, UNSPACED, base_language

Pattern: TypeAlias = "regex.Pattern[str]"


class Cues(NamedTuple):
    negation: Pattern
    limit: Pattern
    """Conditions, exceptions and sources, which narrow a claim."""
    denial: Pattern
    """Words that call a neighbouring sentence untrue, or exclude something from it."""
    pointer: Pattern
    """Openings that point back at the sentence before."""
    follower: Pattern
    """Further openings that mean something else after another sentence, such as "therefore"."""
    pronoun: Pattern
    """Pronouns for people, wherever they stand."""
    condition: Pattern
    """Openings of a condition, under which the next sentences may still stand."""
    sequel: Pattern
    """Openings of a sentence that is one claim with the sentence before."""
    supposition: Pattern
    """Openings after which the paragraph is not asserted."""
    hearsay: Pattern
    """Signs that a sentence goes on with someone else's words."""
    source: Pattern
    """Words of saying and believing, whose report may go on in the next sentence."""
    credit: Pattern
    """Words that give the sentence before to someone, as in "They made this claim in May"."""
    scope: Pattern
    """Modals, quantifiers and conjunctions, whose reach may include a subordinate clause."""
    reason: Pattern
    """Openings of a last clause that leaves the rest of its sentence true."""
    concession: Pattern
    """Openings of a first clause that does so."""
    relative: Pattern
    """Relative pronouns, in languages in which a comma shows that the clause only adds a fact."""
    part: Pattern
    """Headings that only name a part of a paper or report."""


_ENGLISH: Final = {
    "negation": r"not|\w+n't|cannot|no|never|none|nothing|nobody|neither|nor|nowhere|hardly"
    r"|without",
    "limit": r"if|unless|except\w*|only|until|provided|providing|as long as|subject to|depend\w*"
    r"|assuming|according to|alleged\w*|claim\w*|supposed\w*|is what|was what|limited to",
    "denial": r"false\w*|untrue|wrong|mistaken|incorrect|myths?|misconceptions?|fallacy|hoax"
    r"|nonsense|rubbish|rumou?r\w*|a lie|lies|lied|lying|den(?:y|ies|ied|ial)|refute\w*|debunk\w*"
    r"|dispro\w+|dispute[ds]|unfounded|baseless|retract\w*|kidding|joking|a joke|a dream"
    r"|fabricat\w+|(?:not|\w+n't) (?:\w+ )?(?:true|so|the case|apply|correct)|no evidence"
    r"|never happened|opposite is|on the contrary|excluded|exempt\w*|exceptions?|far from it"
    r"|left out|(?:show|say|said|suggest|prove|found|find|think)\w* otherwise"
    r"|doubt(?:s|ed|ful)?|reject\w*|dismiss\w*|contest(?:s|ed)|fake[ds]?|bogus|fiction\w*"
    r"|fantasy|made (?:\w+ )?up|invented|pretend\w*|wrongly|mistakenly|an error|unproven"
    r"|unconfirmed|overturned|(?:conditions|terms|restrictions) apply"
    r"|(?:not|\w+n't|cannot)(?=[.!]?$)",
    "follower": r"his|her|its|their|both|neither|either|so|thus|therefore|hence|consequently"
    r"|as a (?:result|consequence)|because of (?:this|that)|for (?:example|instance|this reason)"
    r"|instead|then|afterwards?|nevertheless|nonetheless|still|even so|likewise|similarly"
    r"|the (?:former|latter|same|others?|rest)|others|in (?:contrast|turn|other words)",
    "pronoun": r"he|him|his|she|her|they|them|their",
    "condition": r"if|unless|in case|in the event|should|assuming|provided",
    "pointer": r"this|that|these|those|it|such|none|nothing|but|however|yet|actually|in fact"
    r"|in reality|in truth|at least|they|he|she|there",
    "sequel": r"or|otherwise|else|if so|if not|in (?:that|this|which) case|unless|except|provided"
    r"|as long as|but only|only (?:if|when|after|for|on|in|with)"
    r"|not (?:really|quite|so|at all|always|anymore)|(?:no|yes)(?=[.,!])"
    r"|so (?:\w+ ){0,4}(?:say|said|claim|think|thought|believe|goes|told|tell|seem)\w*",
    "supposition": r"suppose|supposing|imagine|assume|pretend|what if|say that|let(?:'s| us) "
    r"(?:say|suppose|imagine|assume|pretend)|legend has",
    "source": r"sa(?:y|ys|id)|claim\w*|allege\w*|argu(?:e|es|ed)|believe[ds]?|according to"
    r"|insist\w*|accus\w+|warn(?:s|ed)?|fear(?:s|ed)?|dream\w*|hope[ds]?|thinks|thought"
    r"|allegation\w*|views? of|opinions?|report(?:s|ed|edly)|states? that|stated|writes|wrote|told"
    r"|assert\w*|maintains|contend\w*|reckon\w*|testif\w+|suspect(?:s|ed)|predict(?:s|ed)",
    "credit": r"(?:this|that|these|those|such|the) (?:(?:is|was|are|were|at least) (?:\w+ ){0,3})?"
    r"(?:claims?|views?|opinions?|allegations?|accusations?|charges?|assertions?|theory|version"
    r"|story|belief)|(?:says?|said|thinks?|thought|believes?|claims?) (?:so|this|as much)",
    "hearsay": r"would|(?:he|she|they) (?:added|said|says?|argues?|argued)",
    "scope": r"may|might|can|could|must|shall|should|will|\w*'ll|would|all|any\w*|every\w*|each|few"
    r"|rarely|seldom|just|merely|even|always|often|usually|mostly|mainly|that|whether|when\w*"
    r"|but|or|instead|rather|allowed|permitted|prohibited|forbidden|banned|required|illegal",
    "reason": r"because(?! of)|although|even though",
    "concession": r"although|even though|though",
    "relative": r"which|who|whose",
    "part": r"abstract|summary|overview|introduction|background|methods?|results|findings"
    r"|discussion|conclusions?|(?:chapter|part|section)(?: [ivx]+)?",
}
_FRENCH: Final = {
    "negation": r"ne|n'\w+|pas|non|jamais|aucune?|rien|personne|ni|nullement|sans",
    "limit": r"si|s'ils?|sauf|à moins|hormis|excepté|seulement|uniquement|seule?s?|à condition"
    r"|pourvu|sous réserve|selon|d'après|prétend\w*|affirm\w+|est ce qu\w*|réservée?s?",
    "denial": r"faux|fausses?|inexacte?s?|erronée?s?|à tort|ont tort|a tort|mythes?|idées? reçues?"
    r"|canular|rumeurs?|mensonges?|menti|nie|nient|nié|dément\w*|réfut\w+|contest\w+|infondée?s?"
    r"|pas (?:vrai|le cas)|s'applique(?:nt)? pas|est rien|aucune preuve|au contraire|exclue?s?"
    r"|exceptions?|plaisant\w+",
    "pointer": r"ce|c'\w+|cela|ceci|ça|cette?|ces|ils?|elles?|rien|mais|or|pourtant|cependant"
    r"|toutefois|en fait|en réalité|du moins",
    "follower": r"son|sa|ses|leurs?|celui|celles?|ceux|donc|ainsi|alors|aussi|ensuite|puis"
    r"|par (?:conséquent|exemple|contre)|en revanche|du coup|néanmoins|de même",
    "pronoun": r"ils?|elles?|lui|eux",
    "condition": r"si|s'ils?|en cas|au cas où|à condition",
    "sequel": r"ou|sinon|autrement(?! dit)|dans ce cas|si oui|sauf|à moins|à condition|pourvu"
    r"|sous réserve|(?:mais )?(?:seulement|uniquement)|pas (?:du tout|vraiment)"
    r"|(?:non|oui)(?= ?[.,!])",
    "supposition": r"suppos(?:ons|ez)|imagin(?:ons|ez|e)|admettons|et si",
    "source": r"selon|d'après|dit|disent|affirm\w+|prétend\w*|accus\w+|croi\w+|estim\w+|rêv\w+",
    "credit": r"(?:ce(?:tte|t|s)?|c'est (?:\w+ ){0,3}?(?:la|le|l')) ?(?:avis|thèse|version"
    r"|affirmations?|accusations?|allégations?|opinion)",
    "hearsay": r"\w+rai(?:t|ent)|(?:ajout|dit|poursui)\w*-(?:t-)?(?:il|elle)",
    "scope": r"peu[tx]|peuvent|pouv\w+|doi[st]|doivent|devez|faut|\w+r(?:a|ont|ez|ons|ait|aient)"
    r"|tou(?:t|te|tes|s)|chaque|peu|rarement|souvent|toujours|même|(?<!parce |bien )qu(?:e|'\w+)"
    r"|quand|lorsqu\w*|mais|ou|plutôt|interdite?s?|autorisée?s?",
    "reason": r"parce qu(?:e|'\w+)|car|bien qu(?:e|'\w+)",
    "concession": r"bien qu(?:e|'\w+)|quoiqu(?:e|'\w+)",
    "relative": r"qui|dont|lequel|laquelle",
    "part": r"résumé|introduction|contexte|méthodes?|résultats|discussion|conclusions?|chapitre",
}
_GERMAN: Final = {
    "negation": r"nicht|nichts|nie|niemals|kein\w*|niemand|weder|kaum|ohne",
    "limit": r"wenn|falls|sofern|außer|ausser|nur|solange|vorausgesetzt|laut|zufolge|angeblich\w*"
    r"|behaupt\w+|jedenfalls|zumindest",
    "denial": r"falsch\w*|unwahr\w*|irrtum|irren|mythos|mythen|märchen|unsinn|quatsch|gerücht\w*"
    r"|lügen?|gelogen|bestreite\w*|bestritt\w*|dementi\w*|widerleg\w+|leugne\w+|haltlos\w*"
    r"|stimmt (?:\w+ )?nicht|nicht (?:wahr|der fall)|gilt (?:\w+ )?nicht|im gegenteil"
    r"|ausgenommen|ausgeschlossen|ausnahmen?|scherz",
    "pointer": r"das|dies\w*|dem|davon|daran|es|er|sie|nichts|aber|doch|jedoch|allerdings"
    r"|tatsächlich|in wahrheit|so",
    "follower": r"sein\w*|ihr\w*|deshalb|daher|darum|deswegen|also|folglich|dann|danach|dadurch"
    r"|damit|stattdessen|trotzdem|dennoch|zum beispiel|beide",
    "pronoun": r"er|ihn|ihm|sie|ihnen",
    "condition": r"wenn|falls|sofern|sollten?|im fall\w*",
    "sequel": r"oder|sonst|ansonsten|andere?nfalls|in diesem fall|wenn (?:ja|nicht)|es sei denn"
    r"|außer|ausser|vorausgesetzt|sofern|(?:aber )?nur,? (?:wenn|falls|für|bei|mit)|mitnichten"
    r"|von wegen|(?:nein|ja)(?=[.,!])",
    "supposition": r"angenommen|nehmen wir|stell\w* (?:sie sich|dir|euch|wir uns)|was wäre",
    "source": r"laut|zufolge|sag(?:t|en|te|ten)|behaupt\w+|glaub\w+|mein(?:t|te|ten)|warn\w+",
    "credit": r"(?:diese[rn]?|das ist (?:\w+ )?die) (?:ansicht|meinung|these|behauptung|vorwurf)"
    r"|(?:das|so) (?:sag|mein|glaub|seh|sieh)\w+",
    "hearsay": r"sei|seien|habe|hätten?|werde|würden?|wären?|könne|müsse|wolle|solle|dürfe|gebe",
    "scope": r"kann\w*|könn\w+|darf\w*|dürf\w+|muss\w*|müss\w+|soll\w*|wird|werden|alle\w*|jede\w*"
    r"|wenige|selten|oft|immer|meist\w*|dass|daß|ob|aber|oder|sondern|statt|verboten|erlaubt"
    r"|deshalb|deswegen|darum",
    "reason": r"weil|denn|obwohl",
    "part": r"zusammenfassung|einleitung|hintergrund|methoden?|ergebnisse|diskussion|fazit|kapitel",
}
_DUTCH: Final = {
    "negation": r"niet|niets|niks|nooit|geen|niemand|noch|nauwelijks|zonder",
    "limit": r"als|indien|mits|tenzij|behalve|alleen|slechts|zolang|volgens|bewe+r\w+|althans",
    "denial": r"onjuist\w*|onwaar|vals\w*|fout|mythes?|fabel\w*|onzin|gerucht\w*|leugens?|gelogen"
    r"|ontken\w*|weerleg\w*|misverstand\w*|(?:klopt|geldt) (?:\w+ )?niet|niet (?:waar|zo)"
    r"|integendeel|uitgezonderd|uitgesloten|uitzondering\w*|grapje",
    "pointer": r"dat|dit|deze|die|het|daar\w*|niets|maar|toch|echter|in werkelijkheid|hij|zij|ze",
    "follower": r"zijn|haar|hun|dus|dan|vervolgens|bijvoorbeeld|beiden?|desondanks",
    "pronoun": r"hij|hem|zij|ze|haar|hen",
    "condition": r"als|indien|mocht\w*|mits",
    "sequel": r"of|anders|zo (?:ja|niet)|in dat geval|tenzij|behalve|mits|(?:maar )?alleen"
    r"|(?:nee|ja)(?=[.,!])",
    "supposition": r"stel|veronderstel|wat als",
    "source": r"volgens|zeg\w+|zei\w*|bewe+r\w+|gelo+[fv]\w+|denk\w+|beschuldig\w+",
    "hearsay": r"zou|zouden|aldus",
    "scope": r"kan|kun\w+|mag|mogen|moet\w*|zal|zullen|zou\w*|wordt|worden|alle\w*|elke?|ieder\w*"
    r"|weinig|zelden|vaak|altijd|dat|of|maar|wanneer|verboden|toegestaan",
    "reason": r"omdat|want|hoewel",
}
_SPANISH: Final = {
    "negation": r"no|nunca|jamás|ning[uú]n[oa]?|nada|nadie|ni|tampoco|apenas|sin",
    "limit": r"si|salvo|excepto|a menos|s[oó]lo|solamente|únicamente|siempre que|con tal|según"
    r"|supuesta\w*|afirma\w*|es lo que|al menos",
    "denial": r"fals[oa]s?|falsedad|incorrect[oa]s?|erróne[oa]s?|equivoca\w*|mitos?|bulos?"
    r"|rumor\w*|mentiras?|mintió|niegan?|negó|negaron|desm[ie]+nt\w+|refut\w+|infundad[oa]s?"
    r"|no es (?:cierto|verdad|así)|no se aplica|al contrario|exclu\w+|exent[oa]s?|excepci\w+|broma",
    "pointer": r"es[oae]|est[oae]|es[oa]s|est[oa]s|ello|nada|pero|sin embargo|no obstante"
    r"|en realidad|de hecho|al menos|no",
    "follower": r"sus?|por (?:eso|ello|tanto|lo tanto|ejemplo)|así|entonces|luego|después|amb[oa]s",
    "pronoun": r"él|ellas?|ellos",
    "condition": r"si|en caso",
    "sequel": r"o|si no|de lo contrario|en (?:ese|tal) caso|salvo|excepto|a menos|siempre que"
    r"|(?:pero )?s[oó]lo|(?:no|sí)(?=[.,!])",
    "supposition": r"supong\w+|imagin\w+|y si",
    "source": r"según|dicen?|dijo|afirm\w+|aseguran?|creen?|acus\w+",
    "hearsay": r"\w+rían?|añadió|agregó",
    "scope": r"pued\w+|pod\w+|deb\w+|\w+r(?:á|án|ás|emos|ía|ían)|tod[oa]s?|cada|cualquier\w*"
    r"|poc[oa]s|siempre|(?<!ya )que|cuando|pero|sino|o|prohibid[oa]s?|permitid[oa]s?",
    "reason": r"porque|ya que",
}
_PORTUGUESE: Final = {
    "negation": r"não|nunca|jamais|nenhuma?|nada|ninguém|nem|tampouco|sem",
    "limit": r"se|caso|salvo|exce[p]?to|a menos|só|somente|apenas|desde que|segundo|suposta\w*"
    r"|afirma\w*|alega\w*|é o que|pelo menos",
    "denial": r"fals[oa]s?|incorre[c]?t[oa]s?|errad[oa]s?|engan\w+|mitos?|boatos?|rumor\w*"
    r"|mentiras?|mentiu|negam?|negou|negaram|desm[ie]nt\w+|refut\w+|infundad[oa]s?"
    r"|não é (?:verdade|assim)|não se aplica|(?:ao|pelo) contrário|exclu\w+|isent[oa]s?"
    r"|exce[p]?ç\w+|brincadeira",
    "pointer": r"is[st]o|es[st][ea]s?|el[ea]s?|nada|mas|porém|contudo|no entanto|na verdade"
    r"|pelo menos|não",
    "follower": r"seus?|suas?|por (?:isso|exemplo)|portanto|assim|então|depois|amb[oa]s",
    "pronoun": r"[dn]?el[ea]s?",
    "condition": r"se|caso",
    "sequel": r"ou|senão|caso contrário|nes[st]e caso|salvo|exce[p]?to|a menos|desde que"
    r"|(?:mas )?(?:só|apenas|somente)|(?:não|sim)(?=[.,!])",
    "supposition": r"suponh\w+|imagin\w+|e se",
    "source": r"segundo|diz(?:em)?|disse|afirm\w+|aleg\w+|acredit\w+|acus\w+",
    "hearsay": r"\w+riam?|acrescentou",
    "scope": r"pod\w+|dev\w+|\w+r(?:á|ão|ás|emos|ia|iam)|tod[oa]s?|cada|qualquer|pouc[oa]s|sempre"
    r"|(?<!já )que|quando|mas|ou|proibid[oa]s?|permitid[oa]s?",
    "reason": r"porque|já que",
}
_RUSSIAN: Final = {
    "negation": r"не|нет|ни|никогда|ник(?:то|ак\w*)|ничего|нельзя|без|вряд",
    "limit": r"если|кроме|только|лишь|пока|при условии|якобы|по (?:словам|мнению|данным)"
    r"|утвержда\w+|по крайней мере",
    "denial": r"ложь|ложн\w+|неправд\w+|неверн\w+|ошиб\w+|миф\w*|слух\w*|вздор|чушь|выдумк\w+"
    r"|заблужден\w+|отрица(?:ет|ют|л\w*)|опроверг\w*|не так|не (?:относится|распространяется)"
    r"|не соответству\w+|наоборот|напротив|исключен\w+|шутк\w+",
    "pointer": r"эт\w+|так\w*|он[аио]?|ничего|но|однако|впрочем|на самом деле",
    "follower": r"поэтому|потому|следовательно|тогда|затем|потом|в результате|например|об[ае]",
    "pronoun": r"он[аи]?|н?(?:его|ему|её|ее|ей|их|им)",
    "condition": r"если|в случае|при условии",
    "sequel": r"или|либо|иначе|в (?:противном|этом|таком) случае|кроме(?! того)|при условии"
    r"|(?:но )?только|(?:нет|да)(?=[.,!])",
    "supposition": r"предположим|допустим|представ\w+|а что,? если",
    "source": r"по (?:словам|мнению)|говор\w+|сказал\w*|утвержда\w+|счита\w+|заяв\w+",
    "hearsay": r"бы|якобы|мол|дескать",
    "scope": r"мо[жг]\w+|долж\w+|буд\w+|бы|вс[её]\w*|кажд\w+|люб[оаы]\w+|редко|часто"
    r"|(?<!потому )что\w*|ли|когда|но|а|или|запрещ\w+|разреш\w+",
    "reason": r"потому что|так как|поскольку",
}
_CHINESE: Final = {
    "negation": r"不|没|未|无|非|否|别|勿",
    "limit": r"如果|若|除非|除了|只|仅|前提|据|声称|宣称|所谓|至少",
    "denial": r"谣|假的|虚假|错误|错的|不实|不属实|不是真|不是事实|并非|不然|否认|驳斥|误区|误解|谎"
    r"|不适用|除外|例外|相反|玩笑",
    "pointer": r"这|那|此|但|可是|然而|不过|其实|事实上|实际上",
    "follower": r"所以|因此|于是|结果|然后|例如|比如|它|其",
    "pronoun": r"他|她",
    "condition": r"如果|若|要是|一旦|万一",
    "sequel": r"或|否则|不然|除非|前提是|但?只有|但?仅限|那样的话",
    "supposition": r"假设|假如|想象|设想|试想|传说",
    "source": r"说|称|认为|表示|据",
}
_LANGUAGES: Final = {
    "en": _ENGLISH,
    "fr": _FRENCH,
    "de": _GERMAN,
    "nl": _DUTCH,
    "es": _SPANISH,
    "pt": _PORTUGUESE,
    "ru": _RUSSIAN,
    "zh": _CHINESE,
}
_NEVER: Final = "(?!)"


@cache
def cues_of(language: str) -> Cues:
    """A text of no stated language gets every list. Without a list, sentences stay whole."""
    code = base_language(language)
    codes = _LANGUAGES if code in ("", UNDETERMINED) else _LANGUAGES.keys() & {code}

    def pattern(name: str) -> Pattern:
        lists = ((code, _LANGUAGES[code][name]) for code in codes if name in _LANGUAGES[code])
        whole = (cue if code in UNSPACED else rf"(?<!\w)(?:{cue})(?!\w)" for code, cue in lists)
        return regex.compile("|".join(whole) or _NEVER)

    return Cues(*map(pattern, Cues._fields))
