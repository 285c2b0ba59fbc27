import { describe, expect, it } from "vitest";
import { graphCsv } from "../../server/src/formats/graph-csv";
import { graphDot } from "../../server/src/formats/graph-dot";
import { graphHtml } from "../../server/src/formats/graph-html";
import { graphMermaid } from "../../server/src/formats/graph-mermaid";
import { mermaidChart } from "../../server/src/formats/mermaid";
import { SnapshotModel } from "../../server/src/formats/view/snapshot-model";
import { BASE, overlay } from "../diff/support";
import { analyze, view } from "../support/projects";

async function write(writer, files, ...rest) {
  const model = new SnapshotModel(await analyze(files), "</title>", undefined);
  return writer(model, model.ids(), ...rest);
}

const PLAIN = { "a.sqlx": view("SELECT x, y FROM raw.t"), "b.sqlx": view("SELECT SUM(x) AS n FROM {a} WHERE y") };
const ODD = {
  "odd.sqlx": view('SELECT 1 AS `=cmd,"x"`', `name: ${JSON.stringify('</script>"&lt;\\')}`),
  "reader.sqlx": view('SELECT `@x` AS `=SUM(1,"2")` FROM raw.t'),
};

describe("Mermaid", () => {
  it("draws tables and says which links are not reported", async () => {
    expect(await write(graphMermaid, PLAIN)).toBe(`flowchart LR
  n0["t<br/>raw · external"]
  n1["a<br/>shop · view"]
  n2["b<br/>shop · view"]
  n0 -.->|"only in SQL"| n1
  n1 --> n2
`);
  });

  it.each([
    ['"]; click n0 href "x"', "#34;#93;#59; click n0 href #34;x#34;"],
    ["<b>`a`</b>", "#60;b#62;#96;a#96;#60;#47;b#62;"],
    ["__a_b__ *", "#95;#95;a_b#95;#95; #42;"],
    ["%%{init}%%\nend", "#37;#37;#123;init#125;#37;#37; end"],
  ])("keeps %j as text", (label, written) => {
    expect(mermaidChart([{ id: label, lines: [label] }], [])).toBe(`flowchart LR\n  n0["${written}"]\n`);
  });
});

describe("DOT", () => {
  it("styles links by kind", async () => {
    const dot = await write(graphDot, PLAIN);
    expect(dot).toContain('"demo.raw.t" -> "demo.shop.a" [style=dashed, label="only in SQL"];');
    expect(dot).toContain('"demo.shop.a" -> "demo.shop.b";');
  });

  it("escapes quotes, backslashes and entities", async () => {
    expect(await write(graphDot, ODD)).toContain(String.raw`[label="</script>\"&amp;lt;\\\nshop · view"];`);
  });
});

describe("CSV", () => {
  it("has a line for each link and each column edge", async () => {
    expect(await write(graphCsv, PLAIN))
      .toBe(`source_table,source_column,target_table,target_column,type,subtype,job,source_type,target_type
demo.raw.t,,demo.shop.a,,TABLE,SQL_ONLY,,,
demo.raw.t,x,demo.shop.a,x,DIRECT,IDENTITY,demo.shop.a,,
demo.raw.t,y,demo.shop.a,y,DIRECT,IDENTITY,demo.shop.a,,
demo.shop.a,,demo.shop.b,,TABLE,REPORTED,,,
demo.shop.a,y,demo.shop.b,,INDIRECT,FILTER,demo.shop.b,,
demo.shop.a,x,demo.shop.b,n,DIRECT,AGGREGATION,demo.shop.b,,
`);
  });

  it("of changes has a line for each, and the edges that are gone", async () => {
    const [files, edits] = [{ "q.sqlx": view("SELECT b FROM {t}") }, { "t.sqlx": view("SELECT 1 AS a, 3 AS c") }];
    const csv = await write(graphCsv, { ...BASE, ...files, ...edits }, { overlay: await overlay(files, edits) });
    expect(csv).toMatch(/^source_table,.*,target_type,source_change,target_change,note\n/);
    expect(csv).toContain(',,demo.shop.t,b,CHANGE,,,,,,"removed, breaking",Column b is removed.\n');
    expect(csv).toContain('demo.shop.t,b,demo.shop.q,b,FORMER,,,,,"removed, breaking",affected,\n');
  });

  it("keeps a spreadsheet from running a name as a formula", async () => {
    expect(await write(graphCsv, ODD)).toContain(`demo.raw.t,'@x,demo.shop.reader,"'=SUM(1,""2"")",DIRECT`);
  });
});

describe("HTML", () => {
  it("lets no name close a tag, and allows nothing but its own script and style", async () => {
    const html = await write(graphHtml, ODD, { script: "draw()", style: "p{}" });
    expect(html.match(/<\/(script|title)>/g)).toEqual(["</title>", "</script>", "</script>"]);
    expect(html).toMatch(/default-src 'none'; script-src 'sha256-[^']+'; style-src 'sha256-[^']+'; img-src data:;/);
  });
});
