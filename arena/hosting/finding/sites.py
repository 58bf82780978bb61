"""How course sites name what students hand in."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arena.core import UsageError
from arena.hosting.finding.listing import portable_name
from arena.hosting.finding.scripts import head_of, text_of

DOCUMENT_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".pptx")

_GRADESCOPE_NAMES = "submission_metadata.yml"
_MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
# What Canvas adds to a file that is handed in again: a number, and from the eighth time a UUID.
_AGAIN = re.compile(r"(?<=.)(-\d{1,2}|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=(\.tar)?\.\w+$|$)")


def _brightspace_time(attempt: str) -> tuple[int, int, int, str, int]:
    month, day, year, time, half = attempt.replace(",", "").split()
    return int(year), _MONTHS.index(month), int(day), half, int(time) % 1200


class Site(NamedTuple):
    """Of the pattern's groups, `own` is the student's name for a loose file, and `note` marks no upload.

    `lasting` stays when the student's name changes.
    """

    title: str
    pattern: str  # Of FOLDER/ENTRY.
    student: str  # The name that outlasts a resubmission. It has any id, since students can share a name.
    order: Callable[[str], Any] = str  # Of the group `attempt`.


_CANVAS_LATE = r"(?P<attempt>(?i:late_)?)"  # All the files of one attempt have it, or none has.
_CANVAS_UPLOAD = r"(?:(?P<upload>\d{4,})_(?P<own>.+)|(?P<note>text|link)\.html)"
SITES = (
    Site("Moodle", r".*/(?P<name>.+?)_assignsubmission_(?:file|(?P<note>[a-z]+))(?:_(?P<own>.*))?", "{name}"),
    Site(
        "Blackboard",
        r".*/[^_]+(?:_\d+)*_(?P<login>.+?)_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<own>.+)|(?P<note>\.txt))",
        "{login}",
    ),
    Site(
        "Brightspace",
        r".*/(?P<lasting>\d+)-\d+ - (?P<name>.+?) - "
        rf"(?P<attempt>(?:{_MONTHS}) \d\d?, \d{{4}} \d{{3,4}} [AP]M)"
        r"(?: ?- (?P<own>.+))?",
        "{name}_{lasting}",
        _brightspace_time,
    ),
    Site("Gradescope", r".*/(?P<name>submission_(?P<attempt>\d+))", "{name}", int),
    Site("GitHub Classroom", r"(?P<task>.+)-submissions/(?P<name>(?P=task)-.+)", "{name}"),
    Site("Canvas", rf".*/{_CANVAS_LATE}(?P<name>anon)_(?P<id>[^\W_]+)_{_CANVAS_UPLOAD}", "{name}_{id}"),
    # A group, such as team_1.
    Site("Canvas", rf".*/(?P<name>\D+_\d\d?)_{_CANVAS_LATE}(?P<id>\d{{3,}})_{_CANVAS_UPLOAD}", "{name}_{id}"),
    Site("Canvas", rf".*/(?P<name>.+?)_{_CANVAS_LATE}(?P<id>\d+)_{_CANVAS_UPLOAD}", "{name}_{id}"),
)


class Upload(NamedTuple):
    path: Path
    site: str
    student: str
    attempt: Any  # Later ones are greater, unless `number` tells.
    own_name: str  # As the student named it. Empty for a folder that holds the student's files.
    is_note: bool  # A receipt, a comment, or a text that was typed into the site.
    number: int  # Canvas's, which rises with each upload.
    lasting: str = ""


def upload_at(path: Path) -> Upload | None:
    """What the path's name says, if a course site has named it."""
    if path.name.startswith("._"):  # macOS leaves one beside each file.
        return None
    for site in SITES:
        if found := re.fullmatch(site.pattern, portable_name(f"{path.parent.name}/{path.name}"), re.DOTALL):
            parts = defaultdict(str, found.groupdict(""))
            student = unicodedata.normalize("NFC", site.student.format_map(parts))
            own_name = parts["own"] or ("" if path.is_dir() else path.name)
            attempt, number = site.order(parts["attempt"]), int(parts["upload"] or 0)
            return Upload(
                path, site.title, student, attempt, own_name, bool(parts["note"]), number, parts["lasting"]
            )
    return None


def attempts_in(entries: Sequence[Path]) -> dict[str, list[list[Upload]]]:
    """By student, those of a folder's entries that a course site has named. The latest attempt is last."""
    uploads = [upload for path in entries if (upload := upload_at(path))]
    named = {upload.path for upload in uploads}
    others = [path for path in entries if not (path in named or is_paper(path) or path.name[0] in "._")]
    if len(uploads) < len(others):  # A name such as net_512_1024_wide.py has Canvas's form by chance.
        uploads = [upload for upload in uploads if upload.site != "Canvas"]
    names = next((_gradescope_names(path) for path in entries if path.name == _GRADESCOPE_NAMES), {})
    listed = (
        upload_at(entries[0].with_name(name)) for name in names if re.fullmatch(r"submission_\d+", name)
    )
    uploads += [each._replace(own_name="") for each in listed if each and each.path not in named]
    for first in sorted((each for each in uploads if each.lasting), key=lambda each: each.attempt):
        names.setdefault(first.lasting, first.student)
    students: dict[str, dict[Any, list[Upload]]] = defaultdict(lambda: defaultdict(list))
    for upload in uploads:
        students[names.get(upload.lasting or upload.student, upload.student)][
            upload.site, upload.attempt
        ].append(upload)
    return {student: sorted(attempts.values(), key=_lateness) for student, attempts in students.items()}


def _lateness(attempt: Sequence[Upload]) -> tuple[str, int, Any]:
    return attempt[0].site, max(upload.number for upload in attempt), attempt[0].attempt


def _gradescope_names(path: Path) -> dict[str, str]:
    import yaml

    def field(person: Mapping[str, str], key: str) -> str:
        return "" if person.get(key) in ("null", "~") else person.get(key, "")

    def name_of(person: Mapping[str, str]) -> str:
        number = field(person, ":sid") or field(person, ":email").partition("@")[0]
        return "_".join(filter(None, [person[":name"], number])).replace("/", "_")

    try:
        # This loader makes only text, lists and dicts, whatever tags Ruby has written.
        submissions = yaml.load(head_of(path, 1 << 30), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        people = {entry: about.get(":submitters") or [] for entry, about in submissions.items()}
        names = {entry: " + ".join(sorted(map(name_of, each))) for entry, each in people.items() if each}
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, RecursionError):
        raise UsageError(f"cannot read the students' names in {path.name}; export it again") from None
    # Only a student's number shows that two of one name are the same person.
    counts = Counter(names.values())
    return {
        entry: unicodedata.normalize("NFC", name)
        + f" ({entry})" * (counts[name] > 1 and not field(people[entry][0], ":sid"))
        for entry, name in names.items()
    }


def is_paper(path: Path) -> bool:
    """Something to read, and no program."""
    return (
        path.suffix.lower() in (*DOCUMENT_SUFFIXES, ".md", ".html", ".xlsx") or path.stem.lower() == "readme"
    )


def own_names(uploads: Sequence[Upload]) -> dict[str, Path]:
    """A student's files by the names that they had at home. One that the files spell in full is as it was."""
    text = "\n".join(text_of(upload.path) for upload in uploads if upload.site == "Canvas")
    names: dict[str, Path] = {}
    for upload in sorted(uploads, key=lambda upload: -upload.number):
        own = upload.own_name
        plain = _AGAIN.sub("", own) if upload.site == "Canvas" and own not in text else own
        free = (name for name in (plain, own) if name not in names and (name.strip(".") or not own))
        names[next(free, upload.path.name)] = upload.path
    return names
