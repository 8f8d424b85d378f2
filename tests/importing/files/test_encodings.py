import pytest

from cdm_desktop import InputError
from cdm_desktop.importing.files.code_pages import CODE_PAGES, codec_named, decoding
from cdm_desktop.importing.files.reader import read_grids

NAMES = {
    "cp1250": "Łukasz Wójcik, Zofia Dąbrowska, Michał Woźniak, Małgorzata Zając",
    "cp1251": "Ольга Кузнецова, Дмитрий Соколов, Мария Попова",
    "cp1252": "José Åberg, Søren Muñoz, Inès Müller, Tomás Patel, Chloé Kim, Jürgen Novak, Lucía Rossi",
    "cp1253": "Γιώργος Παπαδόπουλος, Ελένη Νικολάου, Μαρία Γεωργίου",
    "cp1254": "Ayşe Yılmaz, Çağla Şahin, İbrahim Doğan, Barış Aydın",
    "cp1255": "נועה כהן, דניאל לוי, תמר מזרחי",
    "cp1256": "أحمد خالد, مريم يوسف, سارة إبراهيم",
    "cp1257": "Jānis Bērziņš, Līga Kalniņa, Kārlis Ozoliņš",
    "cp874": "สมชาย ใจดี, มาลี ทองคำ, วิชัย สุขสันต์",
    "cp932": "鈴木 花子, 高橋 健太, 伊藤 さくら",
    "cp949": "김민준, 이서연, 박지훈",
    "cp950": "張志明, 黃淑芬, 劉家豪",
    "gb18030": "张伟, 刘洋, 陈静, 杨丽",
    "mac-roman": "Hélène Lefèvre, François Côté, Jürgen Müller",
}


def listed(names):
    return "ID,Name,Email\n" + "".join(f"{n},{name},p{n}@example.org\n" for n, name in enumerate(names))


@pytest.mark.parametrize("codec", NAMES)
def test_names_are_read_as_they_were_typed_and_the_code_page_is_noted(csv_file, codec):
    names = [*NAMES[codec].split(", "), *["Tom Brown"] * 20]
    (grid,) = read_grids(csv_file(listed(names), encoding=codec))
    assert (grid.cells[1:, 1].tolist(), grid.encoding) == (names, codec)


@pytest.mark.parametrize(
    ("signs", "codec"), [("×½", "cp1252"), ("÷×", "cp1252"), ("○×", "cp932"), ("√×", "gbk")]
)
def test_signs_are_read_where_there_are_no_names_to_go_by(csv_file, signs, codec):
    assert read_grids(csv_file(listed(signs), encoding=codec))[0].cells[1:, 1].tolist() == list(signs)


def test_every_shared_list_is_read_as_it_was_typed(shared):
    for path in (shared / "cases/encodings").iterdir():
        lines = path.read_text(path.stem.removeprefix("list-")).splitlines()
        assert read_grids(path)[0].cells.tolist() == [line.split(",") for line in lines]


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_stated_code_page_leaves_unicode_alone(csv_file, codec):
    with decoding("Windows-1251") as decoded:
        (grid,) = read_grids(csv_file(listed(["Zoë"]), encoding=codec))
    assert (grid.cells[1, 1], grid.encoding, decoded) == ("Zoë", "", [])


def test_a_code_page_can_be_stated_as_the_window_names_it(csv_file):
    assert [codec_named(title.partition("(")[2][:-1]) for title in CODE_PAGES.values()] == list(CODE_PAGES)
    assert read_grids(csv_file(listed(["Яна"]), encoding="koi8-r"), None, "KOI8-R")[0].cells[1, 1] == "Яна"


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("klingon", '"klingon" is unknown. The usual ones are Windows-1252, Mac Roman'),
        ("base64", "is unknown"),
        ("Shift-JIS", r"table.csv is not written in Japanese \(Shift-JIS\)"),
        ("utf-8", "not written in utf-8"),
    ],
)
def test_an_unknown_or_unfitting_encoding_is_refused(csv_file, name, cause):
    with pytest.raises(InputError, match=cause):
        read_grids(csv_file(listed(["José"]), encoding="cp1252"), encoding=name)
