"""One invented class, written in a seeded mix of the shapes, headings and clutter that files come in."""

import csv
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import openpyxl

OPTIONS = "ABCD"
MEANINGS = (
    "id|name|class|question|answer|key|score|maximum|total|percent|average|time|gender|file|age|option|chosen"
)
# Model-written. The reader is not meant to know any but the first.
LANGUAGES = [
    "Student ID|Name|Class|Question|Answer|Key|Score|Points possible|Total|Percent|Average|Submitted|male"
    "|Source File|Age|Option|Chosen",
    "Tunnus|Nimi|Luokka|Tehtävä|Vastaus|Oikea|Pisteet|Enintään|Yhteensä|Prosentti|Keskiarvo|Aika|Sukupuoli"
    "|Tiedosto|Ikä|Vaihtoehto|Valittu",
    "Mã số|Họ tên|Lớp|Câu hỏi|Trả lời|Đáp án|Điểm|Tối đa|Tổng|Tỉ lệ|Trung bình|Thời gian|Giới tính|Tệp|Tuổi"
    "|Lựa chọn|Đã chọn",
    "Код|ФИО|Класс|Задание|Ответ|Ключ|Балл|Максимум|Итого|Процент|Среднее|Время|Пол|Файл|Возраст|Вариант"
    "|Выбран",
]
STEMS = ["Q{}", "Q{}", "{}", "P{}", "item{}", "MA {:02}", "Câu {}", "V{}"]
IDS = ["24001{:02}", "A24001{:02}", "1{:02}", "0041{:02}"]
FIRST_NAMES = ["Ada", "Bram", "Cleo", "Dev", "Elin", "Femi", "Gita"]
LAST_NAMES = ["Alder", "Birch", "Cedar", "Dune", "Elm"]


@dataclass(frozen=True)
class Written:
    responses: Path
    key: Path | None
    qmatrix: Path
    shares: dict[str, dict[str, float]]
    """The right reading: each student's share of each question, by its name in the Q-matrix."""
    lacks_a_question: bool
    """Whether the Q-matrix has no row for a question, so that the files must be refused."""
    traits: tuple[str, ...]


def write_mix(seed: int, folder: Path) -> Written:
    return _Writer(seed, folder).write()


class _Writer:
    def __init__(self, seed, folder):
        self.random, self.folder, self.traits, self.key_path = Random(seed), folder, [], None
        random = self.random
        self.shape = self.pick(
            "shape", *["rows"] * 4, "turned", "blocks", "log", "option rows", "sheet each", "one string"
        )
        language = self.pick("language", 0, 0, 1, 2, 3, "nonsense")
        words = [self.nonsense() for _ in MEANINGS.split("|")]
        words = words if language == "nonsense" else LANGUAGES[language].split("|")
        self.word = dict(zip(MEANINGS.split("|"), words, strict=True))

        count, size = random.randint(5, 11), random.randint(10, 28)
        self.lettered = count - (0 if self.shape == "one string" else self.pick("written", 0, 0, 2))
        self.maxima = [1] * self.lettered + [random.randint(2, 4) for _ in range(count - self.lettered)]
        self.key = [random.choice(OPTIONS) for _ in range(self.lettered)]
        stem, code = self.pick("stem", *STEMS), self.pick("ids", *IDS)
        self.questions = [stem.format(at + 1) for at in range(count)]
        self.ids = [code.format(number) for number in random.sample(range(100), size)]
        self.decimal_ids = code[0] in "12" and self.maybe("IDs as 100.0", 0.3)
        self.names = random.sample([f"{a} {b}" for a in FIRST_NAMES for b in LAST_NAMES], size)
        abilities = [random.uniform(0.25, 0.9) for _ in self.ids]
        self.points = np.array(
            [[sum(random.random() < able for _ in range(most)) for most in self.maxima] for able in abilities]
        )
        # Where a file states no maxima, the best score is all that there is to go by.
        self.points[random.choices(range(size), k=count), range(count)] = self.maxima
        self.answers = [
            [
                key if got else random.choice(OPTIONS.replace(key, ""))
                for key, got in zip(self.key, row, strict=False)
            ]
            + row[self.lettered :]
            for row in self.points.tolist()
        ]

    def write(self):
        sheets = getattr(self, self.shape.replace(" ", "_"))()
        labels = self.questions
        if self.maybe("other names in the Q-matrix", 0.3):
            stem = self.random.choice(["{}", "Q{}"])
            labels = [stem.format(at + 1) for at in range(len(labels))]
        rows = [[label, at % 2, 1 - at % 2] for at, label in enumerate(labels)]
        if lacking := self.maybe("a question forgotten", 0.15):
            del rows[self.random.choice([-1, -1, 0, 2])]
        shares = (self.points / self.maxima).tolist()
        return Written(
            self.save("responses", sheets),
            self.key_path,
            self.save("qmatrix", [["item", "Adding", "Time"], *rows]),
            {own: dict(zip(labels, row, strict=True)) for own, row in zip(self.ids, shares, strict=True)},
            lacking,
            tuple(self.traits),
        )

    # The shapes. Each returns rows, or rows by sheet.

    def rows(self):
        marks = self.pick("marks", "letters", "letters", "points", "fractions", "circles")
        if marks == "circles" and self.lettered < len(self.questions):
            marks = "points"
        cells = (
            self.answers if marks == "letters" else [self.spelt(row, marks) for row in self.points.tolist()]
        )
        columns, above, below = self.by_question(cells), [], []
        stated = self.key + self.maxima[self.lettered :] if marks == "letters" else self.maxima
        if marks == "letters" or (marks == "points" and max(self.maxima) > 1):
            place = self.pick("key", "labelled row", "unlabelled row", "above the headings", "file", "file")
            label = self.word["key" if marks == "letters" else "maximum"] if place == "labelled row" else ""
            if place == "file":
                self.write_key()
            else:
                (above if place == "above the headings" else below).append((label, stated))
        if marks == "letters" and self.maybe("unused bubbles", 0.2):
            more = [self.questions[0].replace("1", str(len(stated) + at)) for at in (1, 2)]
            columns += [[name, *[""] * len(self.ids)] for name in more]
        summary = marks in ("points", "letters") and self.pick("summary", None, None, "means", "sums")
        figures = self.points.mean(axis=0).round(2) if summary == "means" else self.points.sum(axis=0)
        return self.table(columns, above, below, figures.tolist() if summary else None)

    def blocks(self):
        word, columns = self.word, []
        block = self.pick("block", "pairs", "numbered", "repeated")
        for at, (name, most) in enumerate(zip(self.questions, self.maxima, strict=True)):
            answers = [row[at] if at < self.lettered else self.nonsense() for row in self.answers]
            end = f" {at + 1}" if block == "numbered" else ""
            if block == "numbered":
                columns.append([word["question"] + end, *[f"What is {at + 2} x 7?"] * len(answers)])
            columns.append([word["answer"] + end if block == "numbered" else name, *answers])
            if block != "pairs":
                columns.append([word["maximum"] + end, *[most] * len(answers)])
            columns.append([word["score"] + end, *self.points[:, at].tolist()])
        return self.table(columns)

    def one_string(self):
        self.write_key()
        between = self.pick("between answers", "", "", " ")
        return self.table([[self.word["answer"], *(between.join(row) for row in self.answers)]])

    def turned(self):
        header, lines = [self.word["question"]], [[name] for name in self.questions]
        cells = self.points.tolist()
        if letters := self.maybe("letters", 0.6):
            cells = self.answers
        if letters and self.maybe("key file", 0.3):
            self.write_key()
        elif letters or max(self.maxima) > 1:
            header.append(self.random.choice([self.word["key" if letters else "maximum"]] * 2 + [""]))
            stated = self.key + self.maxima[self.lettered :] if letters else self.maxima
            lines = [[*line, own] for line, own in zip(lines, stated, strict=True)]
        rows = [[*line, *row] for line, row in zip(lines, zip(*cells, strict=True), strict=True)]
        if self.maybe("totals", 0.4):
            rows.append([self.word["total"], *[""] * (len(header) - 1), *self.points.sum(axis=1).tolist()])
        return self.titled([header + self.written_ids(), *rows])

    def log(self):
        meanings = ["id", *self.some("name", "class", "time"), "question", *self.answer_meanings()]
        entries = [self.entry(row, at) for row in range(len(self.ids)) for at in range(len(self.questions))]
        if self.maybe("shuffled", 0.3):
            self.random.shuffle(entries)
        return self.titled(self.listed(meanings, entries))

    def option_rows(self):
        meanings = ["id", *self.some("name", "time"), "question", "option", "chosen", "score", "maximum"]
        yes, no = self.pick("chosen", ("Checked", "UnChecked"), ("TRUE", "FALSE"), (1, 0))
        entries = [
            entry | {"option": option, "chosen": yes if option in (entry["answer"], "") else no}
            for row in range(len(self.ids))
            for at in range(len(self.questions))
            for entry in [self.entry(row, at)]
            for option in (OPTIONS if at < self.lettered else [""])
        ]
        return self.listed(meanings, entries)

    def sheet_each(self):
        meanings, titled = ["question", *self.answer_meanings()], self.maybe("title", 0.5)
        return {
            own: [[f"{self.word['name']}:", self.names[row]], []] * titled
            + self.listed(meanings, [self.entry(row, at) for at in range(len(self.questions))])
            for row, own in enumerate(self.ids)
        }

    # What the shapes share.

    def table(self, columns, above=(), below=(), summary=None):
        """Return a row per student: who they are, these columns, and clutter on either side."""
        totals = self.points.sum(axis=1)
        size, random = len(self.ids), self.random
        clutter = {
            "name": self.names,
            "class": [random.choice(["5A", "5B"]) for _ in range(size)],
            "gender": [random.randint(0, 1) for _ in range(size)],
            "age": [random.randint(10, 12) for _ in range(size)],
            "file": [f"scan{row + 1:03}.jpg" for row in range(size)],
            "time": [self.time(row) for row in range(size)],
            "total": totals.tolist(),
            "percent": (100 * totals / sum(self.maxima)).round(1).tolist(),
        }
        before, after = [[self.word["id"], *self.written_ids()]], []
        for meaning in self.some(*clutter):
            side = before if meaning in ("name", "class") or random.random() < 0.4 else after
            side.append([self.word[meaning], *clutter[meaning]])
        short = not (above or below or summary) and self.maybe("header one cell short", 0.15)
        if not short and self.maybe("ID not first", 0.3):
            before.reverse()

        def line(label, cells):
            cells = [label, *[""] * (len(before) - 1), *cells]
            return cells + [""] * (len(before + columns + after) - len(cells))

        header, *rows = map(list, zip(*before, *columns, *after, strict=True))
        if short:
            return [header[1:], *rows]
        if summary:
            label = self.word["average" if isinstance(summary[0], float) else "total"]
            rows.append(line(label if self.maybe("summary labelled", 0.6) else "", summary))
        return self.titled(
            [*(line(*each) for each in above), header, *(line(*each) for each in below), *rows]
        )

    def write_key(self):
        word, written = self.word, len(self.questions) - self.lettered
        shapes = ["table"] if written else ["table", "line", "string", "column", "headed column", "scanner"]
        rows = {
            "table": [
                [word["question"], word["answer"], word["maximum"]],
                *zip(self.questions, self.key + [""] * written, self.maxima, strict=True),
            ],
            "line": [self.key],
            "string": [["".join(self.key)]],
            "column": [[letter] for letter in self.key],
            "headed column": [[text] for text in (word["key"], *self.key)],
            "scanner": [[word["file"], *self.questions], ["key.jpg", *self.key]],
        }
        self.key_path = self.save("key", rows[self.pick("key file", *shapes)])

    def answer_meanings(self):
        meanings = self.pick(
            "columns", ("score",), ("answer", "score"), ("answer", "key", "score"), ("answer", "key")
        )
        if max(self.maxima) > 1:
            return [*dict.fromkeys([*meanings, "score", "maximum"])]
        return list(meanings)

    def entry(self, row, at):
        return {
            "id": self.written_ids()[row],
            "name": self.names[row],
            "class": "5A" if row % 3 else "5B",
            "time": self.time(row),
            "question": self.questions[at],
            "answer": self.answers[row][at] if at < self.lettered else self.nonsense(),
            "key": self.key[at] if at < self.lettered else "",
            "score": int(self.points[row, at]),
            "maximum": self.maxima[at],
        }

    def listed(self, meanings, entries):
        return [[line[meaning] for meaning in meanings] for line in (self.word, *entries)]

    def by_question(self, cells):
        return [list(column) for column in zip(self.questions, *cells, strict=True)]

    def spelt(self, points, marks):
        if marks == "fractions":
            return [f"{got}/{most}" for got, most in zip(points, self.maxima, strict=True)]
        return ["○" if got else "×" for got in points] if marks == "circles" else points

    def written_ids(self):
        return [f"{own}.0" for own in self.ids] if self.decimal_ids else self.ids

    def titled(self, rows):
        return [[f"{self.nonsense()} 2026"], [], *rows] if self.maybe("title", 0.3) else rows

    def save(self, name, rows):
        if isinstance(rows, dict):
            book = openpyxl.Workbook(write_only=True)
            for title, lines in rows.items():
                sheet = book.create_sheet(title)
                for line in lines:
                    sheet.append(line)
            book.save(path := self.folder / f"{name}.xlsx")
            return path
        with (path := self.folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=self.random.choice(",,;\t")).writerows(rows)
        return path

    def time(self, row):
        return f"2026-03-03 09:{row + 10}:00"

    def nonsense(self):
        return "".join(self.random.choice("bdgkvz") + self.random.choice("aeiou") for _ in range(3)).title()

    def pick(self, trait, *values):
        self.traits.append(f"{trait}={(value := self.random.choice(values))}")
        return value

    def maybe(self, trait, chance):
        self.traits += [trait] * (so := self.random.random() < chance)
        return so

    def some(self, *meanings):
        return [meaning for meaning in meanings if self.maybe(f"+{meaning}", 0.35)]
