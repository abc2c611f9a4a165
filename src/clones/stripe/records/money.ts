import { invalid } from '../api/errors.js';

export const CURRENCIES = new Set(
  `usd aed afn all amd ang aoa ars aud awg azn bam bbd bdt bgn bhd bif bmd bnd bob brl bsd bwp byn bzd cad cdf chf clp
  cny cop crc cve czk djf dkk dop dzd egp etb eur fjd fkp gbp gel gip gmd gnf gtq gyd hkd hnl htg huf idr ils inr isk
  jmd jod jpy kes kgs khr kmf krw kwd kyd kzt lak lbp lkr lrd lsl mad mdl mga mkd mmk mnt mop mur mvr mwk mxn myr mzn
  nad ngn nio nok npr nzd omr pab pen pgk php pkr pln pyg qar ron rsd rub rwf sar sbd scr sek sgd shp sle sos srd std
  szl thb tjs tnd top try ttd twd tzs uah ugx uyu uzs vnd vuv wst xaf xcd xcg xof xpf yer zar zmw`.split(/\s+/),
);

const ZERO_DECIMAL = new Set('bif clp djf gnf jpy kmf krw mga pyg rwf ugx vnd vuv xaf xof xpf'.split(' '));
const SYMBOLS: Record<string, string> = { usd: '$', cad: '$', aud: '$', eur: '€', gbp: '£', jpy: '¥' };
const MINIMUMS: Record<string, number> = { gbp: 30, dkk: 250, nok: 300, sek: 300, hkd: 400, mxn: 1000 };
const USUAL_MINIMUM = 50;
const LARGEST_CHARGE = 99_999_999;

export function formatMoney(amount: number, currency: string): string {
  const digits = ZERO_DECIMAL.has(currency) ? String(amount) : (amount / 100).toFixed(2);
  const grouped = digits.replace(/\B(?=(\d{3})+(?!\d))/g, ',');
  const symbol = SYMBOLS[currency];
  return symbol ? `${symbol}${grouped}` : `${grouped} ${currency.toUpperCase()}`;
}

export function minimumCharge(currency: string): number {
  return MINIMUMS[currency] ?? USUAL_MINIMUM;
}

export function checkChargeable(amount: number, currency: string): void {
  const minimum = minimumCharge(currency);
  if (amount < minimum) {
    throw invalid(`Amount must be at least ${formatMoney(minimum, currency)} ${currency}`, {
      code: 'amount_too_small',
      param: 'amount',
    });
  }
  if (amount > LARGEST_CHARGE) {
    throw invalid(`Amount must be no more than ${formatMoney(LARGEST_CHARGE, currency)}`, {
      code: 'amount_too_large',
      param: 'amount',
    });
  }
}

export function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
