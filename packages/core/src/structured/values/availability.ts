/** Each pattern matches the schema.org name and the usual phrases. A negative phrase contains a positive one, so order matters. */
const PHRASES = {
  OutOfStock:
    /out[\s_-]*of[\s_-]*stock|sold[\s_-]*out|^oos$|discontinued|unavailable|not (?:currently )?(?:available|in stock)|no longer available|ausverkauft|vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar|vorrätig|auf lager)|rupture de stock|épuisé|indisponible|(?:non|plus|pas|no) (?:está )?disponib|agotado|sin stock|esaurito|esgotado|indisponível|uitverkocht|niet (?:meer )?(?:op voorraad|leverbaar)|niedostępny|brak w magazynie|stoc epuizat|indisponibil|vyprodáno|slutsåld|slut i lager|udsolgt|tükendi|stokta yok|нет в наличии|немає в наявності|распродан|在庫切れ|在庫なし|売り切れ|缺货|缺貨|售完|售罄|품절|غير متوفر|אזל/i,
  PreOrder: /pre[\s_-]*(?:order|sale)|vorbestell|précommande|preventa|предзаказ/i,
  BackOrder: /back[\s_-]*order/i,
  InStock:
    /in[\s_-]*stock|limited[\s_-]*availability|online[\s_-]*only|in[\s_-]*store[\s_-]*only|^available\b|\d available|available now|auf lager|lieferbar|vorrätig|^(?:sofort )?verfügbar|en stock|^disponib|^disponível|em (?:stock|estoque)|op voorraad|dostępny|[iî]n stoc|skladem|i lager|på lager|stokta|в наличии|в наявності|在庫あり|有货|有現貨|متوفر|במלאי/i,
};

export type Availability = keyof typeof PHRASES;

/** Classifies a schema.org `ItemAvailability`, an enum member such as `out_of_stock`, or a phrase. */
export const parseAvailability = (text: string): Availability | undefined =>
  (Object.keys(PHRASES) as Availability[]).find((name) => PHRASES[name].test(text));
