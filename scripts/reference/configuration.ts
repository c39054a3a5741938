import {
  browserFields,
  extensionFields,
  getDefaultValue,
  getSettingMeta,
  serverFields,
  settingFields,
  toolFields,
} from "../../packages/core/src/config/schema.js";
import { formatCode, formatPage, formatTable } from "./markdown.js";
import { type Fields, renderInterface, renderModule } from "./types.js";

const INTRODUCTION = `Settings passed to \`createOccam\` take precedence over environment variables, which are read when the client is created. The commands read the same variables, and [their flags](command-line.md) take precedence.

\`createOccam\` throws a \`TypeError\` for an unknown setting or an invalid value. The message names the setting and the value, or only its type if it may be secret.

A boolean variable is on with \`1\` or \`true\`, and off with \`0\`, \`false\` or \`off\`. A list is separated by commas or spaces. An integer variable is clamped to the range shown, and ignored if it is not an integer; the commands report both on stderr, and \`occam doctor\` lists them.`;

export function renderConfigurationPage(): string {
  const headers = ["Option", "Variable", "Default", "Description"];
  const omitOption = (row: string[]) => row.slice(1);
  return formatPage(
    "Configuration",
    INTRODUCTION,
    "## The client",
    formatTable(headers, buildRows({ ...settingFields, ...extensionFields })),
    "## The browser",
    "These are options of `playwrightBackend`. [The browser](browser.md#options) lists those with no variable.",
    formatTable(headers, buildRows(browserFields)),
    "## Tools and queues",
    formatTable(omitOption(headers), buildRows(toolFields).map(omitOption)),
    "## The server",
    "These are options of `startServer` in [`@occam/server`](server.md).",
    formatTable(headers, buildRows(serverFields)),
  );
}

export const renderSettingTypes = () =>
  renderModule(
    renderInterface("Settings", settingFields, { description: "A client's resolved settings.", isResolved: true }),
    renderInterface("BrowserSettings", browserFields, { isResolved: true }),
    renderInterface("ToolSettings", toolFields, { description: "The settings of a tool server.", isResolved: true }),
    renderInterface("ServerSettings", serverFields, {
      description: "The settings of the HTTP server.",
      isResolved: true,
    }),
  );

function buildRows(fields: Fields): string[][] {
  return Object.entries(fields).map(([name, field]) => {
    const { description, env, envRange, homePath } = getSettingMeta(field);
    const value = homePath ? ["~/.occam", ...homePath].join("/") : getDefaultValue(field);
    return [
      formatCode(name),
      env.map(formatCode).join(", ") + (envRange ? ` (${envRange.join(" to ")})` : ""),
      value === undefined || typeof value === "object" ? "" : formatCode(value),
      description,
    ];
  });
}
