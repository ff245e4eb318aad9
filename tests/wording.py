"""Words for what only some media have, as regular expressions for both languages."""

NOTEBOOKS = (
    r"\b(cells?|kernels?|widgets?(?!-)|sliders?|knobs|ticks?|jupyter\w*|this notebook|your yes)\b"
    r"|Shift\+Enter|try_it|hint\(|\{\{.*\|\||`--solutions`|your `?my_agent\.py"
    r"|яче[йе]к(?!е \d)|\bядр[оа]\b|виджет|ползун|галочк|эт\w+ блокнот(?!\w)|ваше «да»|вашего `?my_agent\.py"
)
BUTTONS = r"\b[Pp]ress \*\*|[Кк]нопк\w+ \*\*|[Нн]ажмите \*\*|\bpage through|листайте"
