import type { OperationInfo } from "@occam/core/operations";
import type { Command } from "commander";
import { formatters } from "../formatters/index.js";
import { addFlags, type Field, listFields, parseFieldValues } from "../io/arguments.js";
import type { Invocation } from "../io/invocation.js";
import { toKebabCase } from "../io/output.js";

type Method = (...values: unknown[]) => Promise<object>;

/** Derives a command from `operation`: positional fields become arguments, and the others flags. */
export function createOperationCommand(operation: OperationInfo) {
  return {
    defineCommand(command: Command, invocation: Invocation): void {
      const fields = listFields(operation);
      const positional = operation.positional.flatMap((name) => fields.filter((field) => field.name === name));
      const flags = fields.filter((field) => !positional.includes(field));
      for (const field of positional) command.argument(formatArgumentSyntax(field), field.description);
      addFlags(command, flags);

      command.action(async () => {
        const { client, signal } = invocation;
        const args = positional.map(({ name }, i) => [name, command.args[i] && command.processedArgs[i]]);
        const positionalValues = await parseFieldValues(positional, Object.fromEntries(args), signal);
        const options = await parseFieldValues(flags, command.opts(), signal);
        const method: Method = Reflect.get(client, operation.name);
        const result = await method(...positional.map(({ name }) => positionalValues[name]), { ...options, signal });
        invocation.reportResult(result, Reflect.get(formatters, operation.name));
      });
    },
  };
}

function formatArgumentSyntax({ name, kind, required }: Field): string {
  const syntax = `${toKebabCase(name)}${kind === "list" ? "..." : ""}`;
  return required ? `<${syntax}>` : `[${syntax}]`;
}
