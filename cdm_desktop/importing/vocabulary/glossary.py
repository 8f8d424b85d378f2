"""Headings and row labels in Spanish, French, German and Chinese, so that readers need know only English.

The words for a key, a maximum and a total, which no cell can always stand in for, are in further languages.
"""

import re

from cdm_desktop.domain.names import unaccented

# Without spaces, punctuation or accents. Words that also name a skill are left out: "suma", "分数".
_WORDS = {
    "studentid": "matricula idalumno iddelalumno numerodeid matricule identifiant numerodidentification "
    "schulernummer schulerid matrikelnummer idnummer 学号 学籍号",
    "student": "alumno alumna alumnoa estudiante eleve etudiant schuler schulerin 学生 考号 准考证号",
    "name": "nombre nombrecompleto nombredelalumno nombreyapellidos apellidosynombre nom nomcomplet "
    "nomprenom nometprenom nomdeleleve 姓名 学生姓名",
    "firstname": "nombres prenom vorname 名",
    "lastname": "apellido apellidos nomdefamille nachname familienname 姓",
    "email": "correo correoelectronico direcciondecorreo direcciondecorreoelectronico courriel "
    "adressedecourriel adresseemail adressemail emailadresse 邮箱 电子邮件 电子邮件地址",
    "school": "escuela colegio ecole etablissement schule 学校",
    "class": "clase grupo classe groupe klasse gruppe 班级 班",
    "language": "idioma langue sprache 语言",
    "date": "fecha marcatemporal comenzadoel horodateur commencele datum zeitstempel begonnen begonnenam "
    "日期 时间戳记",
    "status": "estado etat statut 状态",
    "number": "numero nummer 序号",
    "grade": "nota calificacion 等级",
    "rank": "rang 名次 排名",
    "notes": "observaciones remarques bemerkung bemerkungen 备注",
    "percent": "porcentaje pourcentage prozent",
    "question": "pregunta ejercicio exercice frage aufgabe 题 题号 题目",
    "answer": "respuesta reponse antwort 答案",
    "rightanswer": "respuestacorrecta reponsecorrecte bonnereponse richtigeantwort 正确答案 标准答案",
    "key": "clave corrige losung gabarito chiave sleutel kunci kuncijawaban đapan cevapanahtari "
    "cevapanahtarı klucz ключ 正答 正解 정답",
    "points": "puntos punkte",
    "score": "puntuacion puntaje punktzahl 得分",
    "maxmarks": "maximo puntuacionmaxima puntajemaximo bareme maxpunkte maximalpunktzahl hochstpunktzahl "
    "满分 分值 pontuacaomaxima punteggiomassimo skormaksimal skormaks максбалл "
    "điemtoiđa максимум максимальныйбалл 配点 満点 배점 만점",
    "total": "puntuaciontotal scoretotal summe gesamt gesamtpunktzahl 总分 合计 总计 "
    "totale totaal summa yhteensa razem toplam jumlah tongđiem итого всего 合計 총점 합계 المجموع",
    "average": "media promedio promediogeneral moyenne moyenneglobale moyennegenerale durchschnitt "
    "mittelwert gesamtdurchschnitt 平均 平均分 得分率 正确率",
    "skill": "habilidad habilidades destreza competencia competencias competence competences kompetenz "
    "kompetenzen 知识点 技能",
    "topic": "tema theme thema",
    "description": "descripcion beschreibung 描述",
    "prerequisite": "prerrequisito prerrequisitos prerequis voraussetzung voraussetzungen 前置技能 "
    "前置知识点",
}
_ENGLISH = {unaccented(word): english for english, words in _WORDS.items() for word in words.split()}
_NUMBERED = re.compile(r"第?(\D*)(\d*)(题?)")


def in_english(word: str) -> str:
    """Return "question3" for "pregunta3" and "第3题". A word that is not listed stays as it is."""
    match = _NUMBERED.fullmatch(word if word.isascii() else unaccented(word))
    english = match and _ENGLISH.get(match[1] + match[3])
    return english + match[2] if match and english else word
