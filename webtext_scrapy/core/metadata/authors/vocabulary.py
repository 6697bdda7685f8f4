"""The words that introduce, separate and end the names in a byline."""

from webtext_scrapy.core.metadata.patterns import build_alternation, build_word_set

_PREPOSITIONS = (
    "by von vom par por door av af di przez escribe oleh napisał napisała kirjoittanut από"
)
_LABELS = (
    "author authors autorin/autor autor autorin autoren autorinnen autor*in autor(en) "
    "autora autores autore "
    "autorzy auteur auteure auteurs auteur(s) author(s) autrice verfasser verfasserin text texte "
    "texto tekst words writer reporter byline contributor contributors interview szerző "
    "автор авторы текст yazar yazan "
    "giả penulis συντάκτης نویسنده الكاتب بقلم كتب लेखक 作者"
)
LABEL_WORDS = build_word_set(f"{_PREPOSITIONS} {_LABELS}")
PREPOSITION_PATTERN = build_alternation(_PREPOSITIONS)
LABEL_PATTERN = build_alternation(
    _LABELS.replace("(", r"\(").replace(")", r"\)").replace("*", r"\*")
)
# What can precede "by": the end of a date or time, or a word for writing.
AUTHORSHIP_PATTERN = build_alternation(
    r"\d uhr [ap]m written posted published story words text article reported reporting submitted "
    "created authored started recipe post geschrieben verfasst erstellt veröffentlicht gepostet "
    "artikel beitrag gastbeitrag interview kommentar bericht écrit publié rédigé posté recueillis "
    "escrito publicado scritto geschreven skrevet ditulis"
)
# "Photo by", "Reviewed by".
OTHER_CREDIT_PATTERN = build_alternation(
    "photo foto image bild picture illustrat video review edited editing check translat übersetz "
    "sponsor power present design host theme"
)

CONJUNCTIONS = build_word_set(", ; & / + and AND und UND et y e og och en i и ve dan with mit")
PARTICLES = build_word_set(
    "von van der den de del della di da do dos du la le el al bin ten ter zu"
)
# Words that follow a name, in any letter case.
TERMINATORS = build_word_set(
    "on in am at my publicado publié hinterlassen "
    "by published updated posted reviewed written authored last share follow comments comment "
    "kommentare veröffentlicht aktualisiert date datum photo photos foto fotos twitter facebook "
    "email reading about view contact subscribe leave keine topic sign login tue wed fri monday "
    "tuesday wednesday thursday friday saturday sunday replying 注册 登录 关注"
)
# Words that follow a name, but are also names: Quoc Le, Herbert Read, Wei Sun.
AMBIGUOUS_TERMINATORS = build_word_set("le von read more all no mon thu sat sun")
ROLES = build_word_set(
    "editor editors writer reporter correspondent contributor columnist senior chief staff "
    "managing contributing associate director manager founder co-founder ceo president analyst "
    "political health science medical business education representative specialist expert "
    "redakteur redakteurin korrespondent korrespondentin journalist journaliste author autor "
    "autorin phd ph.d md m.d rd rdn ms mph mba cfp cpa esq"
)
ORGANIZATION_NOUNS = build_word_set(
    "center centre centers centres institute institut instituto department ministry ministerium "
    "ministère ministerio university universität université universidad office council society "
    "association foundation committee commission agency school college academy bureau board union "
    "organization organisation federation museum bank coalition alliance zentrum bundesamt amt "
    "gesellschaft verein stiftung centro ltd inc llc gmbh ag"
)
# Words that continue the name of an organization.
ORGANIZATION_CONNECTIVES = build_word_set("for of to the on and & für und pour des para")
NEWS_AGENCIES = build_word_set(
    "AFP AP Reuters dpa DPA EFE ANSA PTI AAP APA epd KNA SID sda PAP IANS ANI UPI Bloomberg JIJI"
)
PLACEHOLDER_PATTERN = build_alternation(
    r"admin(?:istrator)? unknown anonymous guest (?:super_)?user (?:no_)?author null none "
    r"undefined n/a webmaster 佚名 未知 不详 匿名 管理员 本站 原创 网络整理 .*作者 \W* \d+ [a-z]"
)
