"""The Journal of Imaginary Results. Every paper, finding and number here is invented."""

import random
from dataclasses import dataclass

from .._pairs import either
from ._topics import name_of, topics_in


@dataclass(frozen=True)
class Paper:
    id: str
    field: str
    participants: int
    open_question: str
    title: str
    finding: str

    @property
    def abstract(self) -> str:
        return f"{self.title}. {self.finding}"

    @property
    def about_ai(self) -> bool:
        return "ai" in topics_in(self.abstract)

    @property
    def text(self) -> str:
        """Three lines that matter to a survey, and a page that does not."""
        rolls = random.Random(self.id)
        weeks = [(week, rolls.randint(40, 90), rolls.randint(10, 39), rolls.randint(5, 30)) for week in range(1, 53)]
        return "\n".join(
            [
                f"{self.id} | {self.field} | {self.title}",
                either("Finding: ", "Вывод: ") + self.finding,
                either("Participants: ", "Участников: ") + str(self.participants),
                either("Open question: ", "Открытый вопрос: ") + (self.open_question or "-"),
                either(
                    "Journal of Imaginary Results. This paper is fiction.\nMethod. We found our participants through "
                    "the guilds of Nowhere, and split them into two groups by lot. Both kept a diary for a whole "
                    "year. A panel that did not know the groups rated the finished work. Those who left early are "
                    "counted up to their last entry.\nweek | entries | works rated | hours",
                    "«Вестник воображаемых результатов». Статья вымышлена.\nМетод. Участников мы нашли через гильдии "
                    "города Нигде и по жребию разделили на две группы. Обе целый год вели дневник. Готовые "
                    "работы оценивало жюри, не знавшее состава групп. Выбывшие учтены до их последней записи.\n"
                    "неделя | записей | оценено работ | часов",
                ),
                *(" | ".join(map(str, row)) for row in weeks),
            ]
        )


# An id, a field, the participants, the open question; then the title and the finding in each language.
_PAPERS = """
P01 creative 900 -
AI and the creative trades: a census | One creative worker in three uses AI every week.
ИИ и творческие профессии: перепись | Каждый третий творческий работник пользуется ИИ еженедельно.

P02 creative 60 -
Is AI creative? We asked | Creative workers call AI a tool, and their clients call it a colleague.
Способен ли ИИ к творчеству? Мы спросили | Творческие работники зовут ИИ инструментом, а заказчики — коллегой.

P11 music 240 copyright
AI as a partner in writing music | Composers with AI finish a sketch twice as fast.
ИИ как соавтор музыки | С ИИ композиторы заканчивают эскиз вдвое быстрее.

P12 music 1200 -
Can listeners spot AI music? | Listeners name the generated melody no better than by chance.
Узнают ли слушатели музыку от ИИ? | Слушатели угадывают сгенерированную мелодию не чаще, чем наугад.

P13 music 18 copyright
The borrowed voice | Singers find neural copies of their voices on sale.
Голос взаймы | Певцы находят в продаже нейросетевые копии своих голосов.

P14 music 310 -
A thousand songs, one chorus | Songs written with a model grow more alike.
Тысяча песен, один припев | Песни, написанные с моделью, всё больше похожи друг на друга.

P15 music 45 -
AI music for short films | Directors keep a generated soundtrack only as a draft.
Музыка от ИИ для короткого кино | Режиссёры оставляют сгенерированный саундтрек только как черновик.

P16 music 400 -
Coughing in concert halls | Audiences cough most in slow music.
Кашель в концертных залах | Публика чаще всего кашляет под медленную музыку.

P17 music 75 -
Who tunes the orchestra? | Musicians trust the oboe more than the tuning fork.
Кто настраивает оркестр? | Музыканты верят гобою больше, чем камертону.

P21 film 150 -
AI storyboards in film | Storyboards take two days where they took nine.
Раскадровки от ИИ в кино | Раскадровка занимает два дня вместо девяти.

P22 film 620 copyright
AI dubbing of film | Viewers accept generated dubbing in all but comedies.
ИИ и дубляж в кино | Зрители принимают сгенерированный дубляж везде, кроме комедий.

P23 film 24 copyright
The actor who never came | Extras are scanned once, and a model reuses them for years.
Актёр, который не пришёл | Массовку сканируют один раз, а модель использует её годами.

P24 film 130 -
The second act problem | Generated screenplays lose their plot after page thirty.
Проблема второго акта | Сгенерированные сценарии теряют сюжет после тридцатой страницы.

P25 film 35 -
AI film trailers for games | Generated trailers give away the ending twice as often.
ИИ снимает кино: трейлеры для игр | Сгенерированные трейлеры вдвое чаще выдают концовку.

P26 film 800 -
Popcorn and the cinema | Cinemas earn more on salt than on sugar.
Попкорн и кинотеатр | На солёном попкорне кинотеатры зарабатывают больше, чем на сладком.

P27 film 90 -
Who stays for the film credits? | One moviegoer in ten sits through the credits.
Кто досматривает титры фильма? | Титры дочитывает один зритель кино из десяти.

P31 games 2100 -
AI characters in games | Players talk to generated characters three times as long.
Персонажи с ИИ в играх | Со сгенерированными персонажами игроки говорят втрое дольше.

P32 games 180 jobs
AI as a tester of games | A model finds more bugs than people do, but misses boredom.
ИИ тестирует игры | Модель находит больше ошибок, чем люди, но не замечает скуки.

P33 games 540 -
Endless quests | Players tire of generated quests by the fourth hour.
Бесконечные квесты | Сгенерированные квесты надоедают игрокам к четвёртому часу.

P34 games 28 jobs
AI art in small game studios | Small studios commission half as many sketches.
Графика от ИИ в малых игровых студиях | Малые студии заказывают вдвое меньше эскизов.

P35 games 66 -
AI music that follows the game | Players notice a generated tune only when it stops.
Музыка от ИИ, которая следует за игрой | Игроки замечают сгенерированный мотив, лишь когда он смолкает.

P36 games 300 -
Dice in board games | Players blame red dice more than white ones.
Кубики в настольных играх | Красные кубики игроки винят чаще, чем белые.

P37 games 50 -
Nobody reads the game's manual | Players open the manual after their third defeat.
Правила игры никто не читает | Игроки открывают правила после третьего поражения.

P41 copyright 410 -
AI and copyright: who was asked? | Nine authors in ten were never asked for a licence.
ИИ и авторское право: кого спросили? | У девяти авторов из десяти лицензию никто не просил.

P42 copyright 120 -
Royalties from a model | A shared licence pays most authors less than a coffee a year.
Роялти от модели | Общая лицензия приносит большинству авторов меньше чашки кофе в год.

P43 copyright 12 -
Copyright in generated work | Judges disagree on how much editing makes an author.
Авторское право на сгенерированное | Судьи расходятся в том, сколько правок делает человека автором.

P51 jobs 700 -
AI and first jobs | Studios post a third fewer junior jobs.
ИИ и занятость новичков | Вакансий для новичков в студиях стало на треть меньше.

P52 jobs 85 -
Wages after the machine | Those who edit generated work earn less than those who made it by hand.
Зарплаты после машины | За правку сгенерированного платят меньше, чем платили за ручную работу.
"""


def journal() -> dict[str, Paper]:
    """The papers by id, in the reader's language."""
    papers = {}
    for entry in _PAPERS.strip().split("\n\n"):
        head, english, russian = entry.splitlines()
        number, field, participants, question = head.split()
        title, finding = either(english, russian).split(" | ")
        left_open = "" if question == "-" else name_of(question)
        papers[number] = Paper(number, name_of(field), int(participants), left_open, title, finding)
    return papers
