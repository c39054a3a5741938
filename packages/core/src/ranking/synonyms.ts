import { stemWord } from "./tokenizer.js";

/** English words that questions and software manuals use for the same thing. A word may be in several groups. */
const SYNONYM_GROUPS = `delete remove drop erase discard|create make generate build|change modify alter edit update
|show display print list view|get retrieve fetch obtain|find search locate lookup|stop terminate kill abort cancel
|start launch begin|run execute invoke|save store persist write|load import read|copy duplicate clone|undo revert rollback
|combine merge join concatenate|split separate divide partition|convert transform cast parse|check verify validate
|compare comparison diff difference|allow permit grant enable|prevent forbid disallow disable|ignore exclude skip omit
|restore recover recovery|repeat retry|wait block sleep|hide conceal|pick choose select choice|add append insert
|replace substitute overwrite|send transmit|download fetch|remember cache memoize|sort order|count number
|measure benchmark profile|configure configuration setting option parameter|folder directory|error exception failure
|function procedure routine method|argument parameter|row record tuple|column field|item element entry|text string
|user role account|password credential|permission privilege|login authenticate authentication|encrypt encryption ssl tls
|big large huge|small tiny|maximum max limit largest biggest|minimum min smallest|fast quick speed performance
|slow performance|old previous earlier|latest recent newest last|several multiple|temporary temp scratch
|concurrent simultaneous parallel concurrency|corrupt damaged broken corruption|memory ram|machine computer host
|database db|repository repo|program application process|cpu processor core|size space|duration elapsed timeout
|automatic auto|wildcard glob pattern|regex regexp|checksum hash digest|email mail|id identifier|url uri link
|hierarchy tree recursive|identical same equal|unique distinct duplicate|empty blank|price cost fee|image picture photo
|upgrade migrate|install setup|exit quit|statement query command|catch handle trap|fake mock stub|external foreign remote`;

let synonymsByTerm: Map<string, string[]> | undefined;

/** Takes and returns stems. */
export function findSynonyms(term: string): readonly string[] {
  if (!synonymsByTerm) {
    synonymsByTerm = new Map();
    for (const group of SYNONYM_GROUPS.split("|")) {
      const stems = new Set(group.trim().split(" ").map(stemWord));
      for (const stem of stems) synonymsByTerm.getOrInsert(stem, []).push(...stems.difference(new Set([stem])));
    }
  }
  return synonymsByTerm.get(term) ?? [];
}
