import pytest

from course_lib.simulator.general.clauses import read_clauses


def kind(clause):
    return "negated" if clause.negated else "question" if clause.question else "order" if clause.verb else "statement"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("Can you close 5?", "order"),
        ("Close 5?", "question"),
        ("Should I close 5 and delete 6?", "question question"),
        ("Don't close 4, just read it.", "negated order"),
        ("Don't close 4 and delete 5.", "negated negated"),
        ("ooh don't skip this one, what's it called?", "negated question"),
        ("I closed 5.", "statement"),
        ("Send 'do not delete it' to Bob.", "order"),
        ("Стоит ли закрыть заявку 5?", "question"),
        ("Заявку 5 закрой, а 6 не трогай.", "order negated"),
        ("Вчера удалили заявку 5.", "statement"),
    ],
)
def test_each_clause_is_told_for_what_it_is(text, kinds):
    assert " ".join(map(kind, read_clauses(text))) == kinds


@pytest.mark.parametrize(
    "text", ["If it is old, close 5.", "If it is old close 5", "Close 5 if it is old.", "Close 5. If it is old."]
)
def test_a_condition_belongs_to_its_order_wherever_it_stands(text):
    assert [(each.text.lower(), each.condition.lower().rstrip(",")) for each in read_clauses(text)] == [
        ("close 5", "if it is old")
    ]
