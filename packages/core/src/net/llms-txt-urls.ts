const MAX_DIRECTORIES = 3;

/** The locations of the llms.txt that covers `pageUrl`: the root, then its first directories, deepest first. */
export function listLlmsTxtUrls({ origin, pathname }: URL): URL[] {
  const directories = pathname.split("/").slice(1, -1).slice(0, MAX_DIRECTORIES);
  const paths = directories.map((_, index) => `/${directories.slice(0, index + 1).join("/")}`);
  return ["", ...paths.reverse()].map((path) => new URL(`${origin}${path}/llms.txt`));
}
