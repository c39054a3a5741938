const ENGLISH = `a about am an and any anyone are as at be been being but by can could did do does doing for from had
has have he her his how i if in into is it its many me much my of on or our s she should so some someone t than that
the their them then there these they this those to us was we were what when where which who whom whose why will with
would you your`;
const GERMAN = `aber als am an auch auf aus bei beim bin bis das dass dem den der des die du ein eine einem einen einer
eines er es fur gibt haben hat hatte ich ihr ihre im ist kann konnen lasst man mein meine mich mir mit muss nach ob oder
sein seine sich sie sind soll sollte uber um und viel viele vom von vor wann war warum welche welchem welchen welcher
welches wem wen wenn wer werden wie wieso wir wird wo wofur woher womit wurde wurden zu zum zur`;
const FRENCH =
  "au aux ce combien comment d dans de du elle en est et il l la le les pour pourquoi que quel quelle qui un une";
const SPANISH = "como con cual cuando cuanto del donde el las los para por quien se una y";
const CJK = "的 了 是 在 和 吗 呢 什么 怎么 如何 多少 の は を に が と で も か へ です ます する 何";

/** Function words and question words, normalized by `foldText`. */
export const STOP_WORDS = new Set([ENGLISH, GERMAN, FRENCH, SPANISH, CJK].join(" ").split(/\s+/));

/** Common words that are rarely a query's subject, but can be: `get`, `make` and `use` are also commands. */
export const LOW_WEIGHT_WORDS =
  `after all also before between both call come each else every find get give go good happen here
just kind know let like look lot make mean more most need no not now off often one only other out over own put really
same say see sort still take tell than thing think too try up use usually very want way well without work yet`.split(
    /\s+/,
  );
