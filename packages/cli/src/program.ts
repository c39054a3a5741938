import { Command, CommanderError, Help } from "commander";
import manifest from "../package.json" with { type: "json" };
import { commands } from "./commands/index.js";
import { createSharedOptions, EXIT, Invocation, UsageError } from "./io/invocation.js";
import { logMessage } from "./io/output.js";

const EXAMPLES = `
Examples:
  occam https://example.com/                     the page as Markdown
  occam example.com/docs --max-tokens 2000 --focus-query "rate limits"
  occam saved.html --url https://example.com/    a file, with links made absolute
  curl -s https://example.com/ | occam -         standard input
  occam https://example.com/ --json > page.json  the whole result, with its receipt
  occam verify page.json                         check that receipt

Markdown goes to stdout and everything else to stderr.
Exit status: 0 done, 1 a typed failure or a failed check, 2 invalid usage, 130 interrupted.`;

/** Runs one command line and returns its exit status. */
export async function runProgram(args: readonly string[]): Promise<number> {
  const program = new Command("occam");
  const invocation = new Invocation(() => program.opts());
  try {
    await defineProgram(program, args, invocation);
    if (args.length === 0) program.help({ error: true });
    await program.parseAsync(normalizeArguments(args, program), { from: "user" });
    return invocation.status;
  } catch (error) {
    if (invocation.signal.aborted) return invocation.status;
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    logMessage(`error: ${error instanceof Error ? error.message : error}`);
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  } finally {
    await invocation.close();
  }
}

async function defineProgram(program: Command, args: readonly string[], invocation: Invocation): Promise<void> {
  program
    .usage("<url | file | -> [options]\n       occam <command> [options]")
    .description("Read a web page as compact, faithful Markdown with a signed receipt.")
    .version(manifest.version)
    .exitOverride()
    .configureHelp({
      showGlobalOptions: true,
      visibleOptions: listVisibleOptions,
      subcommandTerm: (command) => command.name(),
    })
    .addHelpText("after", EXAMPLES);
  for (const option of createSharedOptions()) program.addOption(option);

  for (const [i, { name, aliases = [], summary, load }] of commands.entries()) {
    const isDefault = i === 0;
    const command = program.command(name, { isDefault }).aliases(aliases).description(summary);
    if (isDefault || [name, ...aliases].some((alias) => args.includes(alias)))
      (await load()).defineCommand(command, invocation);
  }
}

/**
 * A flag with an optional value would consume the following URL, so each value has its own flag. This rewrites `--toc
 * only`, `--toc=only` and `--allow-private-urls=host` to those flags.
 */
function normalizeArguments(args: readonly string[], program: Command): string[] {
  const booleanFlags = new Set(
    program.commands.flatMap(({ options }) => options.flatMap((o) => (o.required ? [] : o.long))),
  );
  const findValueFlag = (flag = "", value = "") =>
    booleanFlags.has(flag) && booleanFlags.has(`${flag}-${value}`) && `${flag}-${value}`;
  return args.flatMap((arg, i) => {
    if (findValueFlag(args[i - 1], arg)) return [];
    const joined = findValueFlag(arg, args[i + 1]) || findValueFlag(...arg.split("=", 2));
    return joined || arg.replace(/^--allow-private-urls=/, "--allow-private-host=");
  });
}

/** The top-level help also lists the options of the default command. */
function listVisibleOptions(this: Help, command: Command) {
  const inherited = command.parent ? [] : (command.commands[0]?.options ?? []).filter(({ hidden }) => !hidden);
  return [...inherited, ...Help.prototype.visibleOptions.call(this, command)];
}
