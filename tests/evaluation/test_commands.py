import json
import unicodedata

from tests.helpers import invoke, run, write

TEXT = "We met at the café in town, and read her résumé over a cup of coffee."


def test_odd_spaces_and_accents_score_as_a_clean_file_does(tmp_path):
    odd = unicodedata.normalize("NFD", TEXT).replace(" ", "\u00a0").replace("coff", "cof\u00adf")
    files = [write(tmp_path / f"{n}.txt", text) for n, text in enumerate([TEXT, odd])]
    clean, other = json.loads(invoke("evaluate", *files, "--json"))
    for field in ("words", "keystroke_savings", "perplexity"):
        assert clean[field] == other[field]


def test_suggest_answers_a_line_for_each_line():
    lines = ['{"text": "Thank you very ", "k": 1}', "", "nonsense", '{"k": 2}', '"你叫什么"']
    result = run("suggest", "--stdin", "-k", 3, input="\r\n".join(lines))
    first, not_json, no_text, last = map(json.loads, result.stdout.splitlines())
    assert [found["word"] for found in first] == ["much"]
    assert "JSON" in not_json["error"]
    assert "text" in no_text["error"]
    assert (len(last), last[0]["word"], result.returncode) == (3, "名字", 0)


def test_suggest_needs_a_text_or_stdin():
    assert run("suggest").returncode == 2
