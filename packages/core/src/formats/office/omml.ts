import { stripInvisible } from "../../html/invisible.js";
import { convertMathmlToTex, createMathml } from "../../html/repair/math/mathml.js";
import type { Element } from "../../html/tree.js";
import type { XmlElement } from "../archive/xml.js";

/** The MathML element for each Office Math construct that differs only in name, and its arguments in order. */
const LAYOUTS = new Map([
  ["sSup", ["msup", "e", "sup"]],
  ["sSub", ["msub", "e", "sub"]],
  ["sSubSup", ["msubsup", "e", "sub", "sup"]],
  ["limLow", ["munder", "e", "lim"]],
  ["limUpp", ["mover", "e", "lim"]],
]);

/** A formula as the Markdown writer expects it: a `<math>` element with TeX as its text. */
export function createFormula(mathml: Element, isDisplay: boolean): Element {
  return createMathml("math", [stripInvisible(convertMathmlToTex(mathml))], {
    display: isDisplay ? "block" : undefined,
  });
}

/** Converts an `m:oMath` or `m:oMathPara` equation of Word or PowerPoint. */
export function convertEquation(equation: XmlElement): Element[] {
  const isDisplay = equation.name === "oMathPara";
  return (isDisplay ? equation.listChildren("oMath") : [equation]).map((line) => createFormula(toRow(line), isDisplay));
}

const createOperator = (symbol: string) => createMathml("mo", [symbol]);

function toRow(element: XmlElement | undefined): Element {
  return createMathml("mrow", element?.elements.flatMap(toMathml) ?? []);
}

function toMathml(element: XmlElement): Element | Element[] {
  const { name } = element;
  if (name.endsWith("Pr") || name === "del" || name === "moveFrom") return [];
  const properties = element.findChild(`${name}Pr`);
  const getArgument = (argumentName: string) => toRow(element.findChild(argumentName));
  const getSymbol = (property: string, fallback: string) => properties?.getChildValue(property) ?? fallback;
  const [layout, ...argumentNames] = LAYOUTS.get(name) ?? [];
  if (layout) return createMathml(layout, argumentNames.map(getArgument));
  switch (name) {
    case "r":
      return convertRun(element);
    case "f":
      return createMathml("mfrac", [getArgument("num"), getArgument("den")], {
        linethickness: getSymbol("type", "") === "noBar" ? "0" : undefined,
      });
    case "rad":
      return element.findChild("deg")?.text.trim()
        ? createMathml("mroot", [getArgument("e"), getArgument("deg")])
        : createMathml("msqrt", [getArgument("e")]);
    case "nary":
      return [
        createMathml("msubsup", [createOperator(getSymbol("chr", "∫")), getArgument("sub"), getArgument("sup")]),
        getArgument("e"),
      ];
    case "d":
      return createMathml("mfenced", element.listChildren("e").map(toRow), {
        open: getSymbol("begChr", "("),
        close: getSymbol("endChr", ")"),
        separators: getSymbol("sepChr", "|"),
      });
    case "sPre":
      return createMathml("mmultiscripts", [
        getArgument("e"),
        createMathml("mprescripts", []),
        getArgument("sub"),
        getArgument("sup"),
      ]);
    case "acc":
      return createMathml("mover", [getArgument("e"), createOperator(getSymbol("chr", "\u0302"))]);
    case "bar":
    case "groupChr":
      return createMathml(getSymbol("pos", "bot") === "top" ? "mover" : "munder", [
        getArgument("e"),
        createOperator(name === "bar" ? "‾" : getSymbol("chr", "⏟")),
      ]);
    case "borderBox":
      return createMathml("menclose", [getArgument("e")], { notation: "box" });
    case "m":
      return createMathml(
        "mtable",
        element.listChildren("mr").map((row) => createMathml("mtr", row.listChildren("e").map(toRow))),
      );
    case "eqArr":
      return createMathml("mtable", element.listChildren("e").map(toRow));
    default:
      return toRow(element);
  }
}

function convertRun(run: XmlElement): Element[] {
  const text = run
    .listChildren("t")
    .map((part) => part.text)
    .join("");
  if (run.findDescendant("del") || run.findDescendant("vanish")) return [];
  if (run.findDescendant("nor")) return [createMathml("mtext", [text])];
  const mathvariant = run.findDescendant("scr")?.getAttribute("val");
  // An upright run is the name of a function or a unit. In another, each letter is a variable.
  const isUpright = run.findDescendant("sty")?.getAttribute("val") === "p";
  // An ampersand is an alignment mark.
  const tokens = text.match(isUpright ? /[a-z]+|[^&]/giu : /[^&]/gu) ?? [];
  return tokens.map((token) => createMathml("mi", [token], { mathvariant }));
}
