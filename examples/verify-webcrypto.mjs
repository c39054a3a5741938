// A verifier written from docs/receipts.md alone. `verify` uses nothing but WebCrypto, so it also runs in a browser.
//   node examples/verify-webcrypto.mjs <page.json or citation.json> <public.pem>

const splitWords = (text) => text.split(/\s+/);
const ENVELOPE_FIELDS = splitWords(`v kind url finalUrl backend ts toolchain playbook contentHash blockMerkleRoot
  leafSetComplete actionPlanHash tokens failureCode statusCode confidence keyId alg`);
const PASSAGE_FIELDS = splitWords("blockIndex text sourceSelector leaf proof url page ocr sourceProof");
const BLOCK_FIELDS = splitWords("text source_selector type links level page salience trust");
const CITATION_FIELDS = splitWords("ok found quote link continuation blockMerkleRoot receipt fieldManifest");
/** The unsigned fields of a result. Any other field must be compared with a signed value. */
const METADATA = splitWords(`title meta contentType confidence quality materializationKey access recovery timings
  session agentHints agentMeta next_action compile focus completeness nextCursor deltaOnly unchanged llmsTxt cached
  cacheAgeS statusCode stepsRun receipt.tokenEstimator receipt.truncationStrategy receipt.elapsedMs receipt.readOptions
  failure.message failure.reason failure.retryable`);

const encodeUtf8 = (text) => new TextEncoder().encode(text);
const decodeBase64 = (text) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
const decodeHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => Number.parseInt(pair, 16));
const collapseWhitespace = (text) => text.replace(/\s+/g, " ");
const hasOnlyFields = (value, names) => Object.keys(value).every((name) => names.includes(name));

function assert(condition) {
  if (!condition) throw new Error("The record does not match its signature.");
}

async function sha256(data) {
  const digest = await crypto.subtle.digest("SHA-256", typeof data === "string" ? encodeUtf8(data) : data);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function escapeUnit(unit) {
  if ("\\\b\t\n\f\r".includes(unit)) return JSON.stringify(unit).slice(1, -1);
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0").toUpperCase()}`;
}

function toCanonicalJson(value, fields = ["id", "version"]) {
  if (typeof value === "string") return `"${value.replace(/["&'+<>`\\]|[^\x20-\x7e]/g, escapeUnit)}"`;
  if (typeof value !== "object") return String(value);
  assert(hasOnlyFields(value, fields));
  return `{${fields.flatMap((name) => (value[name] == null ? [] : `"${name}":${toCanonicalJson(value[name])}`))}}`;
}

/** RFC 8785. */
function toSortedJson(value) {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(toSortedJson)}]`;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  return `{${keys.sort().map((key) => `${JSON.stringify(key)}:${toSortedJson(value[key])}`)}}`;
}

async function checkSignature({ sig, ...envelope }, pem) {
  const spki = decodeBase64(pem.replace(/-----.*?-----|\s/g, ""));
  assert(envelope.v === 1 && envelope.keyId === `k1:${(await sha256(spki)).slice(0, 16)}`);
  const key = await crypto.subtle.importKey("spki", spki, { name: "ECDSA", namedCurve: "P-256" }, false, ["verify"]);
  const signed = encodeUtf8(toCanonicalJson(envelope, ENVELOPE_FIELDS));
  assert(await crypto.subtle.verify({ name: "ECDSA", hash: "SHA-256" }, key, decodeBase64(sig), signed));
}

async function checkFieldManifest(manifest, { toolchain }) {
  const signedHash = toolchain.match(/\+fields\.(\w+)$/)?.[1] ?? "none";
  assert(signedHash === (manifest === undefined ? "none" : await sha256(toSortedJson(manifest))));
}

/** Checks that `proof` leads from `leaf`, at `index`, to `root`. */
async function checkProof(leaf, index, proof, root) {
  let node = leaf;
  for (const step of proof) {
    const { hash, siblingIsRight } = step;
    assert(hasOnlyFields(step, ["hash", "siblingIsRight"]) && /^[0-9a-f]{64}$/.test(hash));
    assert(typeof siblingIsRight === "boolean");
    node = await sha256(decodeHex(siblingIsRight ? node + hash : hash + node));
  }
  assert(`sha256:${node}` === root);
  assert(index === proof.reduceRight((sum, step) => 2 * sum + (step.siblingIsRight ? 0 : 1), 0));
}

async function computeMerkleRoot(leaves) {
  assert(leaves.length > 0 && leaves.every((leaf) => /^[0-9a-f]{64}$/.test(leaf)));
  if (leaves.length === 1) return `sha256:${leaves[0]}`;
  const pairs = leaves.flatMap((leaf, i) => (i % 2 === 0 ? leaf + (leaves[i + 1] ?? leaf) : []));
  return computeMerkleRoot(await Promise.all(pairs.map((pair) => sha256(decodeHex(pair)))));
}

async function checkCitation(citation, envelope) {
  const { fieldManifest, quote, link, continuation = [], ok = true, found = true } = citation;
  assert(hasOnlyFields(citation, [...PASSAGE_FIELDS, ...CITATION_FIELDS]) && ok === true && found === true);
  assert(continuation.every((passage) => hasOnlyFields(passage, PASSAGE_FIELDS)));
  assert(citation.blockMerkleRoot === envelope.blockMerkleRoot);
  await checkFieldManifest(fieldManifest, envelope);
  const passages = [citation, ...continuation];
  for (const [offset, passage] of passages.entries()) {
    const { blockIndex, text, sourceSelector = "", leaf, proof, url, page, ocr, sourceProof } = passage;
    assert(typeof text === "string" && leaf === (await sha256(`${text}\0${sourceSelector}`)));
    assert(blockIndex === citation.blockIndex + offset && blockIndex < (fieldManifest?.blockCount ?? Infinity));
    assert(offset === 0 || !fieldManifest?.gaps?.includes(blockIndex));
    await checkProof(leaf, blockIndex, proof, envelope.blockMerkleRoot);
    const sourceLeaf = await sha256(toSortedJson({ blockIndex, url, page, ocr }));
    if (fieldManifest?.sourceRoot) await checkProof(sourceLeaf, blockIndex, sourceProof, fieldManifest.sourceRoot);
    else assert((url ?? page ?? ocr ?? sourceProof) === undefined);
  }
  const provedText = collapseWhitespace(passages.map(({ text }) => text).join(" "));
  assert(quote.trim() !== "" && provedText.includes(collapseWhitespace(quote)));
  const pageUrl = citation.url ?? envelope.finalUrl;
  if (citation.page !== undefined && link === `${pageUrl.split("#")[0]}#page=${citation.page}`) return [];
  const [base, terms, ...rest] = link.split(":~:text=");
  assert(rest.length === 0 && (base === pageUrl || base === `${pageUrl.split("#")[0]}#`));
  assert(terms.split(",").every((term) => provedText.includes(collapseWhitespace(decodeURIComponent(term)))));
  return [];
}

/** Compares each field with its signed value or hash, and returns the paths of the unsigned metadata. */
async function checkResult({ receipt, failure, ...result }, envelope) {
  const { fieldManifest, blockLeaves, signed, ...copies } = receipt.signed ? receipt : {};
  const { url, finalUrl, contentHash, blockMerkleRoot, toolchain } = envelope;
  const unchecked = [];
  const isPage = envelope.kind === "extraction";
  await checkFieldManifest(fieldManifest, envelope);
  if (blockLeaves) {
    assert(blockLeaves.length === (fieldManifest?.blockCount ?? new Set(blockLeaves).size));
    assert((await computeMerkleRoot(blockLeaves)) === blockMerkleRoot);
  }
  const isOmitted = result.markdown === "" && fieldManifest?.markdownOmitted;
  if (isPage && !isOmitted) assert(contentHash === `sha256:${await sha256(result.markdown)}`);
  assert(isPage ? typeof result.markdown === "string" && !failure : failure);
  if (result.blocks && !toolchain.includes("+fields.")) {
    // Receipt v1 alone signs only each block's text and selector.
    const hashBlock = ({ text, source_selector }) => sha256(`${text}\0${source_selector}`);
    assert(`${await Promise.all(result.blocks.map(hashBlock))}` === `${blockLeaves}`);
    assert(result.blocks.every((block) => hasOnlyFields(block, BLOCK_FIELDS)));
    delete result.blocks;
    unchecked.push(...BLOCK_FIELDS.slice(2).map((name) => `blocks.${name}`));
  }
  assert(!fieldManifest?.hashes.partial || result.partial);
  const expectedValues = {
    ok: isPage,
    url: { url, finalUrl },
    backend: envelope.backend,
    playbookId: envelope.playbook?.id,
    contentHash: contentHash?.slice("sha256:".length),
    actionPlanHash: envelope.actionPlanHash?.slice("sha256:".length),
    markdown: isPage ? result.markdown : undefined,
    "failure.code": envelope.failureCode,
    "failure.statusCode": envelope.statusCode,
    "receipt.contentHash": contentHash,
    "receipt.blockMerkleRoot": blockMerkleRoot,
    "receipt.tokensUsed": envelope.tokens,
    "receipt.confidence": envelope.confidence,
  };
  const addPrefix = (prefix, value = {}) => Object.entries(value).map(([name, field]) => [prefix + name, field]);
  const fields = [...Object.entries(result), ...addPrefix("receipt.", copies), ...addPrefix("failure.", failure)];
  for (const [path, value] of fields.filter(([path]) => !METADATA.includes(path))) {
    const json = toSortedJson(value);
    if (Object.hasOwn(expectedValues, path)) assert(json === toSortedJson(expectedValues[path]));
    else assert((await sha256(json)) === fieldManifest?.hashes[path]);
  }
  return [...unchecked, ...fields.map(([path]) => path).filter((path) => METADATA.includes(path))];
}

/**
 * Verifies a `transcode` result or a citation, and appends the paths of its unsigned metadata to `unchecked`. A result
 * with chunks or tables that no field manifest signs is not verified.
 */
export async function verify(input, pem, unchecked = []) {
  try {
    const record = JSON.parse(JSON.stringify(input));
    const isCitation = "quote" in record;
    const envelope = isCitation ? record.receipt : (record.receipt.signed ?? record.receipt);
    await checkSignature(envelope, pem);
    unchecked.push(...(await (isCitation ? checkCitation : checkResult)(record, envelope)));
    return true;
  } catch {
    return false;
  }
}

if (globalThis.process?.argv[1]?.endsWith("verify-webcrypto.mjs")) {
  const { readFileSync } = await import("node:fs");
  const [record, pem] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
  const unchecked = [];
  const isVerified = await verify(JSON.parse(record), pem, unchecked);
  console.log(isVerified ? "verified" : "not verified");
  if (unchecked.length > 0) console.error(`Not signed: ${unchecked.join(", ")}`);
  process.exitCode = isVerified ? 0 : 1;
}
