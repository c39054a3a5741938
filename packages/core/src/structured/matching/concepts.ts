import { splitTerms, toTermKey } from "./terms.js";

interface Concept {
  /** Field names and labels, separated by commas. */
  aliases: string;
  /** Paths in a schema.org entity, best first. A path that ends at an object yields its name. */
  paths?: string;
  /** Meta tags, best first. */
  metaTags?: string;
  /** Concepts to use if the page has no value for this one. */
  fallbacks?: string;
  /** Another entity than the page's subject, so the subject's properties do not describe it. */
  isParty?: true;
}

const listAddressPaths = (key: string) =>
  ["address", "location.address", "jobLocation.address"].map((path) => `${path}.${key}`).join(" ");

/** The meanings that pages express in many ways. Any other field is matched by its own words. */
export const CONCEPTS = {
  title: {
    aliases:
      "title, name, headline, heading, position, role, plan, tier, dish, titel, titre, titulo, nombre, nom, nome, bezeichnung",
    paths: "headline title name",
  },
  description: {
    aliases:
      "description, summary, excerpt, abstract, teaser, standfirst, blurb, snippet, overview, dek, intro, short description, about, beschreibung, descripcion, descrizione, описание",
    paths: "description abstract",
    metaTags: "og:description description twitter:description",
  },
  // `articleBody` is not a source: it may hold text that is behind a paywall.
  body: {
    aliases: "body, content, text, story, comment, review body, review text, comment text, message, quote",
    paths: "reviewBody text",
    fallbacks: "description",
  },
  url: { aliases: "url, permalink, canonical, canonical url", paths: "url" },
  image: {
    aliases: "image, image url, cover, cover image, hero image, featured image, lead image, image src, bild",
    paths: "image thumbnailUrl",
    metaTags: "og:image twitter:image",
  },
  language: { aliases: "language, locale, sprache, langue, idioma", paths: "inLanguage" },
  category: {
    aliases: "category, section, genre, course, kategorie, categorie, categoria",
    paths: "category articleSection recipeCategory genre",
    metaTags: "article:section product:category",
  },
  tags: {
    aliases: "tag, keyword, topic, tagged, schlagworte",
    paths: "keywords",
    metaTags: "article:tag news_keywords keywords",
  },
  author: {
    aliases:
      "author, writer, byline, by, written by, posted by, reporter, journalist, creator, chef, reviewer, autor, auteur, autore, автор",
    paths: "author creator",
    isParty: true,
  },
  publisher: {
    aliases: "publisher, published by, publication, site, outlet, verlag, editeur, editore",
    paths: "publisher",
    metaTags: "og:site_name",
    isParty: true,
  },
  published: {
    aliases:
      "published, date published, publish date, publication date, pub date, posted, date posted, post date, posting date, created, date created, first published, published time, release date, released, veroffentlicht",
    paths: "datePublished datePosted uploadDate dateCreated releaseDate",
    fallbacks: "date",
  },
  modified: {
    aliases:
      "modified, updated, date modified, last modified, last updated, date updated, update date, last update, aktualisiert",
    paths: "dateModified",
    metaTags: "article:modified_time og:updated_time",
  },
  date: { aliases: "date, when, day, date time, date and time, datum, fecha, дата", fallbacks: "start published" },
  start: {
    aliases: "start, start date, start time, start date time, beginn",
    paths: "startDate jobStartDate",
    metaTags: "event:start_time",
    fallbacks: "date",
  },
  end: { aliases: "end, end date, end time, end date time, until, ende", paths: "endDate", metaTags: "event:end_time" },
  deadline: {
    aliases:
      "deadline, valid through, closing date, close date, close, apply by, apply before, application deadline, application close, expire, expiry date, expiration date, bewerbungsfrist",
    paths: "validThrough",
  },
  price: {
    aliases:
      "price, cost, sale price, selling price, offer price, final price, now, price now, ticket price, ticket, ticket cost, admission, fee, entry fee, asking price, preis, prix, precio, prezzo, preco, prijs, pris, cena, pret, fiyat, цена, 价格, 價格, 価格, 가격",
    paths:
      "offers.price offers.priceSpecification.price offers.lowPrice offers.offers.price hasVariant.offers.price price lowPrice",
    metaTags: "product:sale_price:amount product:price:amount og:price:amount price",
  },
  listPrice: {
    aliases:
      "list price, original price, old price, regular price, was price, was, previous price, compare price, price before discount, full price, rrp, msrp, uvp, strikethrough price",
  },
  currency: {
    aliases: "currency, price currency, currency code, iso currency code, currency symbol, wahrung, devise, moneda",
    paths:
      "offers.priceCurrency offers.priceSpecification.priceCurrency hasVariant.offers.priceCurrency priceCurrency baseSalary.currency salaryCurrency",
    metaTags: "product:price:currency og:price:currency pricecurrency",
    fallbacks: "price salary",
  },
  availability: {
    aliases:
      "availability, available, stock, stock status, availability status, stock state, purchasable, verfugbarkeit, disponibilite, disponibilidad, disponibilita, наличие",
    paths: "offers.availability offers.offers.availability hasVariant.offers.availability availability",
    metaTags: "product:availability og:availability availability",
  },
  sku: {
    aliases: `sku, id, identifier, product id, item id, ad id, listing id, product code, item code, article code, stock code, sku code, sku number, item number,
      product number, article number, catalog number, catalogue number, style number, stock keeping unit, reference, ref, reference number, art, art number, asin,
      artikelnummer, artikel number, bestellnummer, bestell number, referencia, codigo, codigo producto, codice, codice prodotto, codice articolo, code produit, cod produs, kod produktu,
      urun kodu, sifra, varenummer, tuotenumero, cikkszam, артикул, код товара, 商品编号, 商品編號, 商品番号, 商品コード, 品番, 상품번호, 상품코드, код, קוד מוצר, מק ט, מקט`,
    paths: "sku offers.sku productID identifier.value identifier",
    metaTags: "product:retailer_item_id product:sku og:sku",
  },
  gtin: {
    aliases: "gtin, ean, upc, barcode, gtin13, ean13, ean code",
    paths: "gtin gtin13 gtin12 gtin14 gtin8 offers.gtin13",
    metaTags: "product:ean product:upc",
  },
  mpn: {
    aliases: "mpn, part number, manufacturer part number, mfr part number, herstellernummer",
    paths: "mpn offers.mpn",
    metaTags: "product:mfr_part_no",
  },
  brand: {
    aliases:
      "brand, manufacturer, maker, make, made by, manufactured by, vendor, marke, hersteller, marque, marca, merk, бренд, производитель",
    paths: "brand manufacturer",
    metaTags: "product:brand og:brand",
    isParty: true,
  },
  seller: { aliases: "seller, sold by, merchant, retailer, verkaufer", paths: "offers.seller seller", isParty: true },
  condition: {
    aliases: "condition, zustand",
    paths: "itemCondition offers.itemCondition",
    metaTags: "product:condition",
  },
  rating: {
    aliases:
      "rating, star, star rating, average rating, score, review score, rated, user rating, customer rating, bewertung",
    paths: "aggregateRating.ratingValue reviewRating.ratingValue ratingValue",
  },
  reviewCount: {
    aliases:
      "review count, number review, total review, rating count, number rating, vote, review, customer review, bewertungen",
    paths: "aggregateRating.reviewCount aggregateRating.ratingCount",
  },
  company: {
    aliases:
      "company, employer, organization, hiring organization, hiring company, firm, unternehmen, arbeitgeber, entreprise, empresa",
    paths: "hiringOrganization worksFor",
    isParty: true,
  },
  salary: {
    aliases:
      "salary, pay, compensation, wage, base salary, base pay, salary range, pay range, year salary, remuneration, gehalt, salaire, salario",
    paths: "baseSalary.value.value baseSalary.value baseSalary",
  },
  minSalary: {
    aliases: "min salary, min pay, min compensation, salary from, pay from",
    paths: "baseSalary.value.minValue baseSalary.minValue",
  },
  maxSalary: {
    aliases: "max salary, max pay, max compensation",
    paths: "baseSalary.value.maxValue baseSalary.maxValue",
  },
  payPeriod: {
    aliases: "pay period, salary period, salary unit, pay interval",
    paths: "baseSalary.value.unitText baseSalary.unitText",
  },
  employmentType: {
    aliases:
      "employment type, job type, contract type, contract, employment, work type, position type, commitment, anstellungsart, type contrat",
    paths: "employmentType",
  },
  remote: {
    aliases: "remote, remote work, remote friendly, remote ok, remote allowed, work from home, telecommute",
    paths: "jobLocationType",
  },
  department: { aliases: "department, team, division, abteilung" },
  requirements: {
    aliases:
      "requirement, qualification, what you ll need, what you need, what you bring, what you ll bring, what we re looking for, who you are, about you, must have, anforderungen",
    paths: "qualifications skills",
  },
  responsibilities: {
    aliases: "responsibility, duty, key responsibility, what you ll do, what you will do, task, aufgaben",
    paths: "responsibilities",
  },
  benefits: { aliases: "benefit, perk, what we offer, perk and benefit", paths: "jobBenefits" },
  location: {
    aliases:
      "location, where, place, based, office, work location, ort, standort, arbeitsort, lieu, ubicacion, lugar, luogo",
    paths: "location jobLocation.address.addressLocality jobLocation address",
    fallbacks: "venue",
  },
  venue: { aliases: "venue, veranstaltungsort", paths: "location", fallbacks: "location" },
  address: { aliases: "address, adresse, direccion, indirizzo", paths: "address location.address jobLocation.address" },
  street: { aliases: "street, street address", paths: listAddressPaths("streetAddress") },
  city: { aliases: "city, town, locality, stadt, ville, ciudad", paths: listAddressPaths("addressLocality") },
  region: { aliases: "region, state, province", paths: listAddressPaths("addressRegion") },
  postalCode: { aliases: "postal code, postcode, zip, zip code, plz", paths: listAddressPaths("postalCode") },
  country: { aliases: "country, land, pais", paths: listAddressPaths("addressCountry") },
  latitude: { aliases: "latitude, lat", paths: "geo.latitude location.geo.latitude" },
  longitude: { aliases: "longitude, lng, lon", paths: "geo.longitude location.geo.longitude" },
  phone: { aliases: "phone, phone number, contact phone", paths: "telephone" },
  email: { aliases: "email, e mail, email address, contact email", paths: "email" },
  organizer: {
    aliases: "organizer, organiser, host, hosted by, organized by, organised by, presented by, veranstalter",
    paths: "organizer",
    isParty: true,
  },
  performer: {
    aliases: "performer, artist, speaker, lineup, line up, act, headliner, presenter",
    paths: "performer byArtist",
    isParty: true,
  },
  ingredients: {
    aliases:
      "ingredient, you will need, what you ll need for, shopping list, zutaten, ingrediente, ingredienti, ингредиенты, 材料",
    paths: "recipeIngredient ingredients",
  },
  steps: {
    aliases:
      "step, instruction, direction, method, procedure, prep step, how make, zubereitung, anleitung, preparacion, preparazione",
    paths: "recipeInstructions step",
  },
  servings: {
    aliases: "serving, serve, yield, portion, feed, portionen, personen, porcione, personne",
    paths: "recipeYield yield",
  },
  prepTime: { aliases: "prep time, prep, active time, hand time, arbeitszeit, vorbereitungszeit", paths: "prepTime" },
  cookTime: {
    aliases: "cook time, cook, bake time, baking time, bake, kochzeit, backzeit, cuisson",
    paths: "cookTime",
  },
  totalTime: { aliases: "total time, ready, time needed, time required, gesamtzeit", paths: "totalTime timeRequired" },
  calories: { aliases: "calory, calorie, kcal, energy, calory per serving, kalorien", paths: "nutrition.calories" },
  cuisine: { aliases: "cuisine, kuche", paths: "recipeCuisine servesCuisine" },
  features: {
    aliases: "feature, key feature, highlight, include, included, included feature, bullet, bullet point",
    paths: "featureList",
  },
  question: { aliases: "question, q", paths: "name" },
  answer: { aliases: "answer", paths: "acceptedAnswer.text" },
} satisfies Record<string, Concept>;

export type ConceptName = keyof typeof CONCEPTS;

export const getConcept = (name: ConceptName | undefined): Partial<Concept> => (name ? CONCEPTS[name] : {});

let conceptsByKey: Map<string, ConceptName> | undefined;

/** The concept that has an alias with the term key `key`. */
export function findConcept(key: string): ConceptName | undefined {
  conceptsByKey ??= new Map(
    Object.entries(CONCEPTS).flatMap(([name, { aliases }]) =>
      aliases.split(",").map((alias): [string, ConceptName] => [toTermKey(splitTerms(alias)), name as ConceptName]),
    ),
  );
  return conceptsByKey.get(key);
}
