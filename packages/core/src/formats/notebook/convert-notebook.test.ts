import { describe, expect, it } from "vitest";
import { convertBody } from "../../../../../test/support/office.js";

const NOTEBOOK = JSON.stringify({
  cells: [
    { cell_type: "markdown", source: ["# Tides\n\n", "<!-- SECRET -->\n", "![Plot](data:image/png;base64,AAAA)"] },
    {
      cell_type: "code",
      source: "run()",
      outputs: [
        { text: ["10%\r100%\n", "\u001b[31mdone\u001b[0m"] },
        { data: { "image/png": "AAAA", "text/plain": "<Figure size 640x480 with 1 Axes>" } },
        { data: { "text/plain": "a b", "text/html": "<table><tr><th>a<th>b<tr><td>1<td>2</table>" } },
        { ename: "ValueError", evalue: "no tide" },
      ],
    },
  ],
  metadata: { language_info: { name: "python" } },
  nbformat: 4,
});

describe("notebooks", () => {
  it("are converted to Markdown, code and outputs, whatever their type", async () => {
    expect(await convertBody(NOTEBOOK, {}, { contentType: "application/json" })).toMatchObject({
      title: "Tides",
      mediaType: "application/x-ipynb+json",
      markdown:
        "# Tides\n\nPlot\n\n```python\nrun()\n```\n\n```\n100%\ndone\n```\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n\n```\nValueError: no tide\n```",
    });
  });

  it.each([60, 61, NOTEBOOK.length - 1])("fail as truncated when cut at %i characters", async (length) => {
    await expect(convertBody(NOTEBOOK.slice(0, length))).rejects.toMatchObject({
      details: { reason: "document_truncated" },
    });
  });

  it("are returned as source if they have no valid cells", async () => {
    expect(await convertBody('{"nbformat":4,"cells":7}')).toMatchObject({
      blocks: [{ type: "code" }],
      warnings: [expect.stringMatching(/^notebook_malformed: cells/)],
    });
  });
});
