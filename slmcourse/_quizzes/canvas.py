"""A package of QTI 1.2 for Canvas: one quiz, with a question group for each set of variants."""

from collections.abc import Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from xml.etree.ElementTree import Element

from slmcourse._files import digest, inside, zipped
from slmcourse._quizzes.questions import (
    PICTURES,
    Blank,
    Group,
    Question,
    add,
    as_xml,
    how_to_type,
)

_META = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_RESPONSE = "response1"


def canvas_file(name: str, groups: Sequence[Group], pictures: Mapping[str, bytes]) -> bytes:
    # Canvas can overwrite what has the same identifier, so another quiz must have other ones.
    quiz = f"quiz_{digest([name, repr(groups)])}"
    files = {
        f"{quiz}/{quiz}.xml": as_xml(_assessment(quiz, name, groups)),
        f"{quiz}/assessment_meta.xml": as_xml(_settings(quiz, name, groups)),
        **inside("images", pictures),
    }
    return zipped({"imsmanifest.xml": as_xml(_manifest(quiz, list(files))), **files})


def _manifest(quiz: str, files: Sequence[str]) -> Element:
    space = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{quiz}_manifest", xmlns=space)
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    questions, meta, *images = files
    resource = add(resources, "resource", identifier=quiz, type="imsqti_xmlv1p2")
    add(resource, "file", href=questions)
    add(resource, "dependency", identifierref=f"{quiz}_meta")
    others = [(f"{quiz}_meta", _META, meta)]
    others += [(f"image_{digest([file])}", "webcontent", file) for file in images]
    for identifier, kind, file in others:
        resource = add(resources, "resource", identifier=identifier, type=kind, href=file)
        add(resource, "file", href=file)
    return manifest


def _settings(quiz: str, name: str, groups: Sequence[Group]) -> Element:
    meta = Element("quiz", identifier=quiz, xmlns="http://canvas.instructure.com/xsd/cccv1p0")
    settings = {
        "title": name,
        "description": "",
        "shuffle_answers": "false",
        "scoring_policy": "keep_highest",
        "quiz_type": "assignment",
        "points_possible": sum(group.marks for group in groups),
        "show_correct_answers": "true",
        "allowed_attempts": 1,
        "available": "false",
    }
    for tag, value in settings.items():
        add(meta, tag, value)
    return meta


def _assessment(quiz: str, name: str, groups: Sequence[Group]) -> Element:
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = add(root, "assessment", ident=quiz, title=name)
    _add_fields(assessment, "qtimetadata", cc_maxattempts=1)
    top = add(assessment, "section", ident="root_section")
    for group in groups:
        section, key = top, digest([quiz, group.name])
        if group.are_variants:
            section = add(top, "section", ident=f"group_{key}", title=group.name)
            selection = add(section, "selection_ordering/selection")
            add(selection, "selection_number", 1)
            add(selection, "selection_extension/points_per_item", group.marks)
        for number, question in enumerate(group.questions, 1):
            title = f"{group.name} {number:03}"
            _fill(add(section, "item", ident=f"item_{key}_{number}", title=title), question)
    return root


def _fill(item: Element, question: Question) -> None:
    [step] = question.steps
    options = {f"{item.attrib['ident']}_option_{i}": o for i, o in enumerate(step.options, 1)}
    _add_fields(
        item,
        "itemmetadata/qtimetadata",
        question_type="multiple_choice_question" if options else "numerical_question",
        points_possible=step.marks,
        original_answer_ids=",".join(options),
        assessment_question_identifierref=f"{item.attrib['ident']}_ref",
    )
    presentation, scoring = add(item, "presentation"), add(item, "resprocessing")
    limits = {"maxvalue": "100", "minvalue": "0"}
    add(scoring, "outcomes/decvar", **limits, varname="SCORE", vartype="Decimal")

    def condition(*tests: tuple[str, object], is_last: bool = False) -> Element:
        element = add(scoring, "respcondition", **{"continue": "No" if is_last else "Yes"})
        variable = add(element, "conditionvar")
        for tag, value in tests:
            add(variable, tag, value, **({} if value is None else {"respident": _RESPONSE}))
        return element

    def feedback(name: str, text: str, test: tuple[str, object]) -> None:
        add(condition(test), "displayfeedback", feedbacktype="Response", linkrefid=name)
        _add_text(add(add(item, "itemfeedback", ident=name), "flow_mat"), text)

    feedback("general_fb", question.working, ("other", None))
    right: list[tuple[str, object]]
    if options:
        _add_text(presentation, step.text)
        response = add(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single")
        choices = add(response, "render_choice")
        for ident, option in options.items():
            _add_text(add(choices, "response_label", ident=ident), option.text)
            if option.feedback:
                feedback(f"{ident}_fb", option.feedback, ("varequal", ident))
        right = [("varequal", ident) for ident, option in options.items() if option.is_right]
    else:
        [blank] = step.blanks  # its slips get no condition: Canvas would count each as right
        wanted = f"<p>Type only the value of {blank.label}.</p>"
        _add_text(presentation, step.text + wanted + how_to_type([blank]))
        response = add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
        add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
        right = list(zip(("vargte", "varlte"), _bounds(blank), strict=True))
    add(condition(*right, is_last=True), "setvar", 100, action="Set", varname="SCORE")


def _bounds(blank: Blank) -> tuple[Decimal, Decimal]:
    """Rounded inwards to the editor's four decimals, which loses no answer typed with as many."""
    value, tolerance = Decimal(f"{blank.value:.12g}"), Decimal(f"{blank.tolerance:.12g}")
    return (
        (value - tolerance).quantize(Decimal("0.0001"), ROUND_CEILING),
        (value + tolerance).quantize(Decimal("0.0001"), ROUND_FLOOR),
    )


def _add_fields(parent: Element, path: str, **fields: object) -> None:
    metadata = add(parent, path)
    for label, entry in fields.items():
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)


def _add_text(parent: Element, text: str) -> None:
    text = text.replace(PICTURES, 'src="%24IMS-CC-FILEBASE%24/images/')
    add(parent, "material/mattext", text, texttype="text/html")
