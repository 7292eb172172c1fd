import pytest

from mcprun.errors import JobError
from mcprun.job.load import load_job

CLEAN = 'id,name,price\n007,Tea,1.50\n8,"Café, hot",2\n'
SAME = {
    "clean.csv": CLEAN,
    "bom-crlf.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "utf16.txt": "id\tname\tprice\r\n007\tTea\t1.50\r\n8\tCafé, hot\t2\r\n".encode("utf-16"),
    "tabs.tsv": "id\tname\tprice\n007\tTea\t1.50\n8\tCafé, hot\t2",
    "commas.tsv": CLEAN,
    "semicolons.csv": "id;name;price\n007;Tea;1.50\n8;Café, hot;2\n",
    "declared.csv": "sep=|\nid|name|price\n007|Tea|1.50\n8|Café, hot|2\n",
    "spaces.csv": ' ID , Name,PRICE \n007, Tea , 1.50\n8, "Café, hot", 2\n',
    "title.csv": "Prices; May,,\n,,\n" + CLEAN,
    "blanks.csv": '\nid,name,price,,\n\n007,Tea,1.50,,\n,,,,\n8,"Café, hot",2\n\n',
    "joined.csv": CLEAN.replace("\n8", "\nid,name,price\n8"),
    "joined-boms.csv": "\ufeff" + CLEAN.replace("\n8", "\n\ufeffid,name,price\n8"),
    "as-formulas.csv": CLEAN.replace("007", '="007"').replace("\n8", '\n"=""8"""'),
    "rows.json": '[{"id": "007", "name": "Tea", "price": 1.50}, {"id": 8, "name": "Café, hot", "price": 2}]',
    "rows.jsonl": '{"id": "007", "name": "Tea", "price": 1.50}\n\n{"id": 8, "name": "Café, hot", "price": 2}',
    "rows.yaml": "- {id: 007, name: Tea, price: 1.50}\n- {id: 8, name: 'Café, hot', price: 2}\n",
}
TASK = {"prompt": "{{ row.name }} costs {{ row.price }}"}


def prompts(path):
    job = load_job(path)
    return {case.id: job.tasks["a"].prompts[0].text({"row": case.row}) for case in job.cases}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_people_save_it_gives_the_same_rows(project, name):
    project.write(name, SAME[name])
    assert prompts(project.job(TASK | {"each": name})) == {
        "a/007": "Tea costs 1.50",
        "a/8": "Café, hot costs 2",
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.csv", "name,price\nTea,1,50\n", "r.csv:2: the header has 2 columns and this row has 3"),
        ("r.csv", "name,price\nTea,1\n1 row\n", "r.csv:3: the header has 2 columns and this row has 1"),
        ("r.csv", 'name,price\n"Tea,1\nMilk,2\n', "r.csv:2: cannot read this row"),
        ("r.csv", "name,price,Name\n1,2,3\n", 'r.csv:1: two columns are named "Name"'),
        ("r.csv", "name,price\n", "r.csv has no rows"),
        ("r.csv", "", "r.csv has no rows"),
        ("r.csv", "id,name,price\n,Tea,1\n", "r.csv:2: row 1: its key is blank"),
        ("r.csv", b"PK\x03\x04\x00\x00\x01", "does not look like text"),
        ("r.json", '{"rows": []}', "must hold a list of rows"),
        ("r.json", '\n\n[{"name": 1,}]', "r.json:3: this is not valid JSON"),
        ("r.jsonl", '{"name": 1, "price": 1}\n{"name": 1, "name": 2}', 'r.jsonl:2: "name" is set twice'),
        ("r.jsonl", '{"name": 1, "price": 1}\n{"name": 1}', "row 2 ("),
        ("r.csv", "name,price,day\nTea,1,2\n合计,1,\n", 'r.csv:3: "合计" looks like a row of totals'),
        ("r.csv", "kind,cost\nfoo,1\nname,price\nbar,2\n", "is undefined"),
        ("r.xls", "x", "use a .csv"),
        ("r.csv", "name\nSo,\n", "r.csv:2: the header has 1 column and this row has 2"),
        ("r.ods", "x", "with Save As"),
        ("r.csv", "name,price\nTea,1\nMilk,2\nTotal,3.00\n", 'r.csv:4: "Total" looks like a row of totals'),
        ("r.csv", "name,price\n,(元)\nTea,1\n", "r.csv:2: this looks like a row of units"),
        ("r.csv", "```csv\nname,price\nTea,1\n```\n", "r.csv:1: remove the ``` lines"),
        ("r.csv", "name,price\n1.23457E+15,1\n", 'r.csv:2: row 1: "name" is 1.23457E+15, a long number'),
        ("r.csv", "ID;name;price\n4,4E+11;Tea;1\n", '"ID" is 4,4E+11, a long number'),
        ("r.json", '[{"name": "Tea", "price": NaN}]', "NaN is not a JSON value"),
        ("r.json", '[{"name": 1},\n]', "remove any comma after the last item"),
        ("r.jsonl", "{'name': 1}", "plain double quotes"),
    ],
)
def test_a_file_that_is_unclear_is_refused_with_the_cause(project, name, content, message):
    project.write(name, content)
    with pytest.raises(JobError) as refusal:
        load_job(project.job(TASK | {"each": name}))
    assert message in str(refusal.value)


def test_another_encoding_is_named_and_can_be_overridden(project, model):
    project.write("r.csv", "名称,说明\n玩具,给孩子们的礼物\n".encode("gbk"))
    ran = project.run({"each": "r.csv", "prompt": "{{ row.名称 }}"})
    assert "r.csv is read as GB18030" in ran.err
    project.write("r.csv", "n\nŁ\n".encode("iso-8859-2"))
    project.run({"each": {"file": "r.csv", "encoding": "iso-8859-2"}, "prompt": "{{ row.n }}"})
    assert model.prompts == ["玩具", "Ł"]


def test_a_key_is_the_template_else_the_id_else_the_number(project):
    assert list(prompts(project.job({"each": ["x", "y"]}))) == ["a/1", "a/2"]
    assert list(prompts(project.job({"each": [{"id": "k"}]}))) == ["a/k"]
    assert list(
        prompts(project.job({"each": [{"id": "k", "Order No": 5}], "key": "n{{ row.order_no }}"}))
    ) == ["a/n5"]


def test_an_empty_file_is_accepted_where_the_job_says_so(project, model):
    project.write("r.csv", "name\n")
    first = {"id": "a", "each": {"file": "r.csv", "allow_empty": True}, "prompt": "{{ row.name }}"}
    ran = project.run(tasks=[first, {"id": "b", "needs": "a", "prompt": "{{ tasks.a.cases | length }} rows"}])
    assert (ran.code, model.prompts) == (0, ["0 rows"])


def test_a_text_file_without_columns_is_a_row_a_line(project):
    project.write("q.txt", "What, then?\n\nWhy?\n")
    assert prompts(project.job({"each": "q.txt", "prompt": "{{ row }}"})) == {
        "a/1": "What, then?",
        "a/2": "Why?",
    }


def test_a_rounded_number_in_a_column_that_is_not_used_does_no_harm(project):
    project.write("r.csv", "name,price,barcode\nTotal,6.02E+23,4.00638E+12\n")
    assert prompts(project.job(TASK | {"each": "r.csv"})) == {"a/1": "Total costs 6.02E+23"}


def test_a_list_without_a_header_does_not_lose_its_first_line(project):
    project.write("r.csv", "Why?\nHow?\n")
    with pytest.raises(JobError, match="may be a header or the first row"):
        prompts(project.job({"each": "r.csv", "prompt": "{{ row }}"}))


def test_an_optional_column_also_tells_the_header_from_a_title(project):
    project.write("r.txt", "Prices\nname\tprice\nTea\t1\n")
    assert prompts(project.job({"each": "r.txt", "prompt": "{{ row.name | default('-') }}"})) == {
        "a/1": "Tea"
    }


def test_a_comma_in_a_tsv_of_one_column_is_text(project):
    project.write("r.tsv", "q\nWell, why?\nSo,\n")
    assert prompts(project.job({"each": "r.tsv", "prompt": "{{ row.q }}"})) == {
        "a/1": "Well, why?",
        "a/2": "So,",
    }


def test_a_title_may_stand_above_a_single_column(project):
    project.write("r.csv", "Questions\n\nq\nWhy?\n")
    assert prompts(project.job({"each": "r.csv", "prompt": "{{ row.q }}"})) == {"a/1": "Why?"}
