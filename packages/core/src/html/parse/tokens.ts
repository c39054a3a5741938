import { type html as spec, Token } from "parse5";

// parse5's tokens as classes, to avoid pretenuring (see `createPageArray`).

export class TagToken implements Token.TagToken {
  ackSelfClosing = false;
  location = null;

  constructor(
    public type: Token.TagToken["type"],
    public tagName: string,
    public tagID: spec.TAG_ID,
    public attrs: Token.Attribute[],
    public selfClosing: boolean,
  ) {}
}

export class CharacterToken implements Token.CharacterToken {
  type: Token.CharacterToken["type"];
  location = null;

  constructor(
    public chars: string,
    isWhitespace: boolean,
  ) {
    this.type = isWhitespace ? Token.TokenType.WHITESPACE_CHARACTER : Token.TokenType.CHARACTER;
  }
}
