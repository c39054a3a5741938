// A GET should change nothing, but many applications log out or delete on one. Documentation has pages with the same
// names, such as `/api/delete`, so a verb counts only with other evidence, or when the request would carry a login.

const LOGOUT = "(?:user|wp)?[-_]?(?:log|sign)[-_]?(?:out|off)|abmelden|deconnexion|cerrar[-_]sesion|end[-_]?session";
const VERB = `delete|destroy|remove|trash|purge|rollback|revoke|deactivate|disable|unsubscribe|cancel|approve|reject|(?:up|down)vote|unfollow|unwatch`;
const SCRIPT_SUFFIX = String.raw`(?:!\w+)?(?:\.(?:php|as[hp]x?|jspa?|jsf|do|action|cgi|pl|cfm|xhtml))?(?:;.*)?`;
const RECORD_ID = String.raw`(?:\d+|[\da-f-]{24,36})`;

const ACTION_PATH = new RegExp(
  [
    `[/:](?:${LOGOUT})${SCRIPT_SUFFIX}/?$`,
    `/${RECORD_ID}/(?:${VERB})(?:[-_]\\w+)?${SCRIPT_SUFFIX}/?$`,
    `/(?:${VERB})(?:[-_]\\w+)?/${RECORD_ID}/?$`,
    String.raw`/cart/add\b`,
  ].join("|"),
  "i",
);
const VERB_PATH = new RegExp(`/(?:${VERB})(?:[-_]?[a-z]+)?${SCRIPT_SUFFIX}/?$`, "i");
const LOGGED_IN_PATH = new RegExp(`/(?:${LOGOUT}|${VERB})${SCRIPT_SUFFIX}(?:/|$)`, "i");
const RECORD_QUERY = new RegExp(`[?&]\\w*id=${RECORD_ID}(?:&|$)`, "i");
const ACTION_QUERY = new RegExp(
  [
    `[?&](?:add[-_]to[-_](?:cart|wishlist)|replytocom|delete|remove(?:_item)?)=`,
    `[?&](?:${LOGOUT})(?:[=&]|$)`,
    `[?&](?!(?:q|s|query|search|tag)=)[^=&]+=(?:[^&]*(?:[:/.]|%3A|%2F))?(?:${LOGOUT})(?:&|$)`,
    `[?&](?:action|act|do|mode|op|cmd|task|method)=(?:\\w+\\.)?(?:${VERB})(?:[-_]\\w+)?(?:&|$)`,
    // Only a request that changes state needs a CSRF token.
    String.raw`[?&](?:_wpnonce|sesskey|sectok|atl_token|authenticity_token|_?[cx]srf\w*)=`,
  ].join("|"),
  "i",
);
const ACTION_TEXT = new RegExp(
  `^[^\\p{L}]*(?:(?:log|sign) ?(?:me )?(?:out|off)|${VERB}|abmelden|(?:se )?déconne(?:xion|cter)|cerrar sesión|выйти|ログアウト|退出登录)(?: (?:this|my|all)\\b.*)?[^\\p{L}]*$`,
  "iu",
);

/** Whether the URL alone shows that requesting it performs an action. */
export const isActionUrl = ({ pathname, search }: URL): boolean =>
  ACTION_PATH.test(pathname) || ACTION_QUERY.test(search) || (VERB_PATH.test(pathname) && RECORD_QUERY.test(search));

/** The stricter test for a request with credentials, where a wrong guess could delete the user's data. */
export const mayBeActionUrl = (url: URL): boolean => LOGGED_IN_PATH.test(url.pathname);

/** Whether a link's whole text is a command, such as "Sign out". */
export const isActionText = (text = ""): boolean => text.length < 60 && ACTION_TEXT.test(text);
