"""Gives each person of a class list a name in the course, so that two are never one and none is added twice."""

from collections import Counter
from collections.abc import Sequence

from wilks_readers.class_lists import Person
from wilks_schemas.courses import ListedStudent, Student
from wilks_store.names import folded


def listed_students(people: Sequence[Person], enrolled: Sequence[Student]) -> list[ListedStudent]:
    """Without an email or an id, the second Ann Lee of a list is taken for the second Ann Lee of the course."""
    called = {folded(student.name): student.display_name or student.name for student in enrolled}
    namesakes, seen = Counter(map(folded, called.values())), Counter[str]()
    holders = dict[str, str]()
    most_have_ids = 2 * sum(person.identifier is not None for person in people) > len(people)
    listed = []
    for person in people:
        own, identifier = folded(person.name), person.identifier and folded(person.identifier)
        seen[own] += 1
        new, note = True, None
        if identifier and identifier in called:
            other = f", as {called[identifier]}" * (folded(called[identifier]) != own)
            new, note = False, f"Already in the class{other}"
        elif identifier and identifier in holders:
            new, note = False, f"Has the same email or id as {holders[identifier]}, above"
        elif not identifier and seen[own] <= namesakes[own]:
            new, note = False, "Already in the class, unless this is another of that name"
        elif not identifier and most_have_ids:
            new, note = False, "Has no email or id, and may not be a student"
        elif seen[own] > 1 or namesakes[own]:
            note = "Another student has the same name"
        if identifier:
            holders.setdefault(identifier, person.name)
        listed.append(
            ListedStudent(name=person.identifier or person.name, display_name=person.name, new=new, note=note)
        )
    return _named_apart(listed, set(called))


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
