export const BULLET = /^[•◦▪▫●○■□‣⁃∙·*–\-\uF0A7\uF0B7](?:\s+|$)|^[•◦▪●]/;
export const NUMBER = /^(\d{1,3})[.)](?:\s+|$)/;
/** Dot leaders in a table of contents. */
export const LEADER = /(?: ?\.){5,} ?/;

/** The label that starts the caption of a table or figure. */
export const CAPTION =
  /^(?:Supplementary |Appendix )?(?:Tab(?:le|elle|la|leau|ella|ela|\.)|Fig(?:ure|ura|\.)?|Abb(?:ildung|\.)|Exhibit|Chart|Scheme|Listing|Algorithm) ?[A-Z]{0,2}[-.]?(?:\d|[IVX]+\b)/i;

export const AFFILIATION = /universit|institut|department|laborator|college|school of|@\w/i;
