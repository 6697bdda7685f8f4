"""Convert presentation MathML to LaTeX."""

import re

from webtext_scrapy.core.dom.parser import Element

_MAX_DEPTH = 60
_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)
_SYMBOL_NAMES = (
    "∑sum ∏prod ∫int ∬iint ∮oint ∞infty ∂partial ∇nabla ±pm ∓mp ×times ÷div ⋅cdot ·cdot ∘circ "
    "≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ∝propto ≪ll ≫gg ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap "
    "∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee →to ←leftarrow ⇒Rightarrow ⇔Leftrightarrow "
    "↦mapsto …ldots ⋯cdots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⊗otimes ⊕oplus ℏhbar "
    "ϵepsilon ϕphi ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega \\backslash"
)
_SYMBOLS = str.maketrans({
    **{chr(code): f"\\{name} " for code, name in enumerate(_GREEK_NAMES.split(), ord("α"))},
    **{item[0]: f"\\{item[1:]} " for item in _SYMBOL_NAMES.split()},
    **{character: f"\\{character}" for character in "{}%#&$_"},
    # Invisible operators, such as function application.
    **dict.fromkeys("\u2061\u2062\u2063\u2064", ""),
    "ο": "o",
    "−": "-",
    "′": "'",
})  # fmt: skip
_TEXT_ESCAPES = str.maketrans({"\\": "/", **{item: f"\\{item}" for item in "{}%#&$_"}})
_FUNCTION_NAME = re.compile(
    r"(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan)h|cot|log|ln|exp|lim|m(?:in|ax)|det"
)
_ACCENTS = {
    **dict.fromkeys("^ˆ", "hat"),
    **dict.fromkeys("~˜", "tilde"),
    **dict.fromkeys("¯‾―_", "overline"),
    **dict.fromkeys("→\u20d7", "vec"),
    "˙": "dot",
    "¨": "ddot",
}
_FONTS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}
# By tag: the operator before each argument after the first.
_SCRIPT_OPERATORS = {
    **dict.fromkeys(("msub", "munder"), "_"),
    **dict.fromkeys(("msup", "mover"), "^"),
    **dict.fromkeys(("msubsup", "munderover"), "_^"),
}
_SINGLE_TOKEN = re.compile(r".|\\[A-Za-z]+ ?|[0-9.]+|\(.*\)")
_REDUNDANT_SPACE = re.compile(r"(\\[A-Za-z]+) (?![A-Za-z])")


def convert_mathml(element: Element) -> str:
    return _REDUNDANT_SPACE.sub(r"\1", _convert_element(element, 0))


def _convert_element(element: Element, depth: int) -> str:
    tag = str(element.tag).rpartition(":")[2]
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if depth > _MAX_DEPTH or not len(element) or tag in ("mi", "mn", "mo", "mtext", "ms"):
        return _convert_token(element, tag)
    arguments = [_convert_element(child, depth + 1) for child in element]
    match tag, arguments:
        case "mfrac", [numerator, denominator]:
            if element.get("linethickness", "").rstrip("ptxem") == "0":
                return f"{{{numerator}\\atop {denominator}}}"
            return f"\\frac{{{numerator}}}{{{denominator}}}"
        case "msqrt", _:
            return f"\\sqrt{{{''.join(arguments)}}}"
        case "mroot", [base, index]:
            return f"\\sqrt[{index}]{{{base}}}"
        case "mover", [base, _] if accent := _ACCENTS.get((element[1].text or "").strip()):
            return f"\\{accent}{{{base}}}"
        case _, [base, *scripts] if len(scripts) == len(_SCRIPT_OPERATORS.get(tag, "")) > 0:
            pairs = zip(_SCRIPT_OPERATORS[tag], scripts, strict=True)
            suffix = "".join(
                f"{sign}{item if len(item) == 1 else f'{{{item}}}'}" for sign, item in pairs
            )
            return (base if _SINGLE_TOKEN.fullmatch(base) else f"{{{base}}}") + suffix
        case "mfenced", _:
            opening = element.get("open", "(").translate(_SYMBOLS)
            closing = element.get("close", ")").translate(_SYMBOLS)
            return opening + element.get("separators", ",")[:1].join(arguments) + closing
        case "mtable", _:
            return f"\\begin{{matrix}}{r' \\ '.join(arguments)}\\end{{matrix}}"
        case "mtr" | "mlabeledtr", _:
            return " & ".join(arguments)
        case _:
            return "".join(arguments)


def _convert_token(element: Element, tag: str) -> str:
    text = "".join(element.itertext())
    if tag == "mspace":
        return "\\,"
    if tag in ("mtext", "ms"):
        return f"\\text{{{text.translate(_TEXT_ESCAPES)}}}" if text.strip() else "\\,"
    text = text.strip()
    if _FUNCTION_NAME.fullmatch(text):
        return f"\\{text} "
    font = _FONTS.get(element.get("mathvariant", ""), "mathrm" * (len(text) > 1 and text.isalpha()))
    return f"\\{font}{{{text.translate(_SYMBOLS)}}}" if font else text.translate(_SYMBOLS)
