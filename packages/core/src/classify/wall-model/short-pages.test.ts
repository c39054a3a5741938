import { expect, it } from "vitest";
import { htmlToMarkdown } from "../../operations/html-to-markdown.js";

// A model wrote and labelled these pages.
const getFailureCode = (body: string) => htmlToMarkdown(`<meta charset="utf-8">${body}`).failure?.code;

it.for([
  ["network_blocked", "<h1>The website has been blocked as per order of the Ministry of Electronics.</h1>"],
  ["network_blocked", "<h1>此網域已經遭到封鎖</h1><p>經查本網域涉及違反法令，已依法停止解析。</p>"],
  ["requires_login", "<h1>Choose an account</h1><p>to continue to Docs</p><ul><li>Sam Lee<li>Use another account</ul>"],
  ["requires_login", '<h1>Viimeinen vaihe</h1><input name="c" autocomplete="one-time-code"><button>Jatka</button>'],
  ["placeholder_page", "<h1>Ce nom de domaine a été enregistré</h1><p>Il est parqué par son propriétaire.</p>"],
  ["placeholder_page", "<h1>Webhosting je aktivní</h1><p>Nahrajte své soubory přes FTP do adresáře www.</p>"],
  ["captcha_or_challenge", "<p>Hệ thống đang kiểm tra trình duyệt của bạn, vui lòng đợi trong giây lát...</p>"],
])("fails with %s for %s", ([code, body]) => expect(getFailureCode(body)).toBe(code));

it.for([
  "<h1>Road bike for sale</h1><p>2019 Trek Domane, 56 cm, new tyres. $900 or best offer.</p>",
  "<h1>Licence</h1><p>The photographs on this site are in the public domain. Use them as you like.</p>",
  "<h1>Passport fees</h1><p>An adult passport costs £88.50 if you apply on the government website.</p>",
])("converts %s", (body) => expect(getFailureCode(body)).toBeUndefined());

const RESPONSIVE_HEAD =
  '<title>Quay</title><meta name="viewport" content="width=device-width"><style>p { margin: 0 }</style>';
const LOGO_LAYOUT = '<style>p { margin: 0 }</style><center><img src="top.gif"><br>';

it.for([
  ["a notice in a language without terms", `${LOGO_LAYOUT}Ihe ị na-achọ adịghị ebe a ugbu a. Kpọọ 131.</center>`],
  ["a notice in the wrong encoding", `${LOGO_LAYOUT}äÏÓÔÕÐ Ë ÜÔÏÍÕ ÁÄÒÅÓÕ ÐÒÅËÒÁÝ£Î</center>`],
  ["a script redirect", '<script>location.href = "http://10.0.0.9/a"</script><a href="http://10.0.0.9/a">Tovább</a>'],
])("rejects %s by its structure", ([, body]) => expect(getFailureCode(body)).toMatch(/network_blocked|thin_extract/));

it.for([
  '<h1>Nnọọ</h1><form method="post"><input name="a"><input type="password" name="b"><button>Banye</button></form>',
  '<p>Dị njikere.</p><form action="/acs"><input type="hidden" name="SAMLResponse"><button>Gaa</button></form>',
  '<label for="a">Security code</label><input id="a"><button>Send</button>',
  '<p>Lelee ozi anyị zigara na a***@mail.example</p><input name="v" maxlength="6"><button>Gaa</button>',
])("fails with requires_login by the form alone for %s", (body) => expect(getFailureCode(body)).toBe("requires_login"));

it.for([
  "<h1>Ahịa</h1><p>Ahịa na-emepe kwa ụbọchị n'elekere asaa nke ụtụtụ.</p>",
  `${RESPONSIVE_HEAD}<img src="mug.jpg" alt="Blue mug"><h1>Blue mug</h1><p>$12.00</p><p>Stoneware, 350 ml.</p>`,
  `${RESPONSIVE_HEAD}<img src="me.jpg" alt="Portrait"><h1>Quay Pottery</h1><p>I make stoneware for restaurants.</p>`,
  '<title>Notes</title><div style="white-space: pre-line">Ferry times</div>',
  '<title>My cat</title><img src="cat.jpg" alt="A cat"><p>This is Milo. He is nine.</p>',
  '<meta http-equiv="Content-Type" content="text/html; charset=utf-8"><p>Здесь собраны редкие книги.</p>',
  '<title>Example Domain</title><meta http-equiv="Content-type" content="text/html; charset=utf-8"><style>div { width: 600px }</style><div><h1>Example Domain</h1><p>This domain is for use in examples in documents. You may use this domain without asking for permission.</p><p><a href="https://registry.example/">More information</a></p></div>',
  '<h1>How bot checks work</h1><p>Behind prompts such as "Verify you are human" is a score built from cookies and mouse movement.</p>',
  '<h1>Sign in</h1><p>Use this layout where people return to saved work.</p><div class="example"><form><input type="email"><input type="password"><button>Sign in</button></form></div><pre>&lt;SignIn /&gt;</pre>',
])("converts the short page %s", (body) => expect(getFailureCode(body)).toBeUndefined());
