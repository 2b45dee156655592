"""`assay compare` and `assay report`."""

import csv
import io
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from evaluating import answer, asked, sample
from mock_provider import Raw
from support import assay, json_lines

pytest_plugins = ["evaluating"]
HOSTILE = '=1+1"</pre><script>alert(1)</script><img src=x>]]>\x1b[2J\uffff'


def run(bench, name, passing, *flags, tasks=20):
    bench.use_tasks(20)
    bench.out = bench.folder / name
    bench.score(*bench.samples(sample(n, n in passing) for n in range(tasks)), *flags)
    return bench.out


def test_compare_gives_the_paired_difference_and_the_flips(bench):
    old, new = run(bench, "old", range(5)), run(bench, "new", range(1, 14))
    (line,) = json_lines(assay("compare", old, new, "--json").stdout)
    assert (line["baseline_score"], line["score"], line["difference"]) == (0.25, 0.65, 0.4)
    assert line["significant"] and line["p_value"] == pytest.approx(22 / 1024)
    assert 0 < line["interval"][0] < 0.4 < line["interval"][1]
    assert [flip["task_id"] for flip in line["lost"]] == ["T/0"]
    assert [flip["task_id"] for flip in line["gained"]] == [f"T/{n}" for n in range(5, 14)]
    text = assay("compare", old, new, run(bench, "part", range(6), tasks=10)).stdout
    assert "+40.0 points" in text and "T/0  1/1 -> 0/1" in text
    assert "not significant" in text and "Left out: 10 tasks" in text


def test_compare_refuses_other_yardsticks_unless_forced(bench):
    old, new = run(bench, "old", range(5)), run(bench, "new", range(5), "--time-limit", 9)
    refused = assay("compare", old, new)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "different yardsticks on 20 of 20 tasks" in refused.stderr
    assert "Forced" in assay("compare", old, new, "--force").stdout
    assert "Not compared" in assay("report", old, new, "--html", "-").stdout
    for operands in ([old], [old, bench.folder], [old, old, "-k", 2]):
        assert assay("compare", *operands).returncode == 2


@pytest.fixture
def mixed(bench):
    """A run with a pass, a failure full of markup, a provider's fault and a repair."""
    crash = f"```python\ndef add_1(x):\n    raise Exception({HOSTILE!r})  # </pre><script>\n```"
    replies = [answer(0), crash, Raw(400, HOSTILE)]
    bench.use_tasks(3)
    bench.server.respond = lambda request: replies[asked(request)]
    return bench.score("--model", "openai/<i>m", "--attempts", 2)


def test_a_report_repeats_the_summary(bench, mixed):
    with open(bench.out / "results.jsonl", "a") as file:
        file.write('{"torn')
    assert json_lines(assay("report", bench.out, "--json").stdout) == [mixed]
    assert assay("report", bench.out, "--csv", bench.out / "results.jsonl").returncode == 2
    with open(bench.out / "results.jsonl", "a") as file:
        file.write("\n")
    assert "results.jsonl:4: not a result" in assay("report", bench.out).stderr


def test_csv_is_safe_in_a_spreadsheet(bench):
    bench.scores(*bench.samples([sample(0, model=HOSTILE), sample(0, False, model=" @a")]))
    rows = list(csv.DictReader(io.StringIO(assay("report", bench.out, "--csv", "-").stdout)))
    assert [row["model"] for row in rows] == ["'" + HOSTILE.replace("\x1b", "\ufffd"), "' @a"]
    assert [row["passed"] for row in rows] == ["true", "false"]
    assert rows[0]["code"] == bench.lines()[0]["code"]


def test_junit_keeps_faults_apart_from_failures(bench, mixed):
    (suite,) = ElementTree.fromstring(assay("report", bench.out, "--junit", "-").stdout)
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    _, failed, lost = suite.findall("testcase")
    assert "<script>alert(1)" in failed.find("failure").get("message")
    assert lost.find("error").get("type") == "GENERATION_FAILED"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = [], set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links |= {value for name, value in attributes if name in ("src", "href")}

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_and_shows_text_as_text(bench, mixed):
    path = bench.folder / "report.html"
    assert assay("report", bench.out, "--html", path).returncode == 0
    page = Page(path.read_text())
    assert page.tags.count("script") == 1 and not {"img", "i", "link"} & set(page.tags)
    assert "svg" in page.tags and page.links == {"#samples"}
    assert all(line["code"] in page.text for line in bench.lines())
    assert "<script>alert(1)" in page.text and "Attempt 2" in page.text
