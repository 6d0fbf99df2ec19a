"""Gives each person of a class list a name in the course, so that two are never one and none is added twice."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from wilks_readers.class_lists import Person
from wilks_schemas.courses import ListedStudent, Student
from wilks_store.names import folded


def listed_students(people: Sequence[Person], enrolled: Sequence[Student]) -> list[ListedStudent]:
    """A person whom no email or id finds is taken for a namesake in the course, unless theirs tell the two apart."""
    called = {folded(student.name): student.display_name or student.name for student in enrolled}
    found = {folded(person.identifier) for person in people if person.identifier}
    unclaimed = defaultdict[str, list[str | None]](list)
    for name in sorted(called.keys() - found):
        own = folded(called[name])
        unclaimed[own].append(None if name.startswith(own) and "@" not in name else _kind_of(name))
    namesakes, holders = set(map(folded, called.values())), dict[str, str]()
    most_have_ids = 2 * sum(person.identifier is not None for person in people) > len(people)
    listed = []
    for person in people:
        own, identifier = folded(person.name), person.identifier and folded(person.identifier)
        alike = [kind for kind in unclaimed[own] if not identifier or kind != _kind_of(identifier)]
        new, note = True, None
        if identifier and identifier in called:
            other = f", as {called[identifier]}" * (folded(called[identifier]) != own)
            new, note = False, f"Already in the class{other}"
        elif identifier and identifier in holders:
            new, note = False, f"Has the same email or id as {holders[identifier]}, above"
        elif alike:
            unclaimed[own].remove(alike[0])
            new, note = False, "Already in the class, unless this is another of that name"
        elif not identifier and most_have_ids:
            new, note = False, "Has no email or id, and may not be a student"
        elif own in namesakes:
            note = "Another student has the same name"
        namesakes.add(own)
        if identifier:
            holders.setdefault(identifier, person.name)
        listed.append(
            ListedStudent(name=person.identifier or person.name, display_name=person.name, new=new, note=note)
        )
    return _named_apart(listed, set(called))


def _kind_of(identifier: str) -> str:
    return "email" if "@" in identifier else "id"


def _named_apart(listed: list[ListedStudent], taken: set[str]) -> list[ListedStudent]:
    """Numbers the names that are in use. The new go first, since the others are seldom added."""
    names, numbers = {}, Counter[str]()
    for at, student in sorted(enumerate(listed), key=lambda pair: not pair[1].new):
        name, stem = student.name, folded(student.name)
        while folded(name) in taken:
            numbers[stem] += 1
            name = f"{student.name} ({numbers[stem] + 1})"
        taken.add(folded(name))
        names[at] = name
    return [student.model_copy(update={"name": names[at]}) for at, student in enumerate(listed)]
