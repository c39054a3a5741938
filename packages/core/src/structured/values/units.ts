export interface Unit {
  dimension: string;
  /** The size in the dimension's base unit. */
  factor: number;
}

/** Per dimension, each unit's size and its spellings in lower case. */
const UNITS: Record<string, string> = {
  time: `0.001 ms|1 s sec secs second seconds sekunden|60 min mins minute minutes minuten minutos minuti мин
    |3600 h hr hrs hour hours std stunde stunden heure heures hora horas|86400 day days tage|604800 week weeks wochen
    |2629800 month months monate mois meses|31557600 year years yr yrs jahr jahre ans años`,
  mass: "0.001 mg|1 g gram grams gramm г|1000 kg kilogram kilograms кг|28.349523125 oz ounce ounces|453.59237 lb lbs pounds",
  length: `1 mm millimeters millimetres мм|10 cm centimeters centimetres см|1000 m meters metres|1000000 km kilometers kilometres
    |25.4 in inch inches " ″ zoll|304.8 ft feet|1609344 mi miles`,
  volume: "1 ml milliliters millilitres|10 cl|1000 l liter liters litre litres|3785.411784 gal gallons",
  data: "1 kb|1000 mb megabytes|1000000 gb gigabytes|1000000000 tb terabytes",
  power: "1 w watt watts вт|1000 kw kilowatts",
  frequency: "1 hz|1000 khz|1000000 mhz|1000000000 ghz",
  charge: "1 mah|1000 ah",
  energy: "1 wh|1000 kwh",
  foodEnergy: "1 kj|4.184 kcal",
  voltage: "1 v volt volts",
  area: "1 sqm m² m2|0.09290304 sqft ft²",
  speed: "1 kmh kph km/h|1.609344 mph",
  celsius: "1 °c celsius",
  fahrenheit: "1 °f fahrenheit",
  percent: "1 % percent pct",
  // Each currency is its own dimension, since the page has no exchange rate.
  USD: "1 usd dollars|0.01 cents",
  EUR: "1 eur euros €",
  GBP: "1 gbp £",
  CHF: "1 chf",
};

let unitsByName: Map<string, Unit> | undefined;

export function findUnit(name: string): Unit | undefined {
  unitsByName ??= new Map(
    Object.entries(UNITS).flatMap(([dimension, units]) =>
      units.split("|").flatMap((entry) => {
        const [factor, ...names] = entry.trim().split(/\s+/);
        return names.map((spelling): [string, Unit] => [spelling, { dimension, factor: Number(factor) }]);
      }),
    ),
  );
  return unitsByName.get(name.trim().toLowerCase());
}

export const isCurrencyUnit = ({ dimension }: Unit) => /^[A-Z]{3}$/.test(dimension);

export const convertUnit = (amount: number, from: Unit, to: Unit) =>
  Number(((amount * from.factor) / to.factor).toPrecision(12));
