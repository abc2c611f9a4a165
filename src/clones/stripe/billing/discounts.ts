import { checkExclusive, invalid, missing } from '../api/errors.js';
import { type Books, change, create, find, newId } from '../records/books.js';
import { type MetadataChanges, newMetadata } from '../records/metadata.js';
import { sum } from '../records/money.js';
import type { Coupon, Discount, PromotionCode } from '../records/types.js';
import { addCycles } from './periods.js';

export type CouponInput = Partial<Omit<Coupon, 'metadata'>> & { metadata?: MetadataChanges };

export function createCoupon(books: Books, input: CouponInput): Coupon {
  const { amount_off, percent_off, duration = 'once', duration_in_months, id = books.ids.token(8) } = input;
  if (books.db.coupons.get(id))
    throw invalid('Coupon already exists.', { code: 'resource_already_exists', param: 'id' });
  checkExclusive({ amount_off, percent_off });
  if (!amount_off && !percent_off) throw missing('percent_off', 'Must provide percent_off or amount_off.');
  if (amount_off && !input.currency) throw missing('currency', 'You must pass currency when passing amount_off.');
  if ((duration === 'repeating') !== Boolean(duration_in_months)) {
    throw invalid('`duration_in_months` is required when `duration` is `repeating`, and allowed only then.', {
      param: 'duration_in_months',
    });
  }
  const coupon: Coupon = {
    id,
    object: 'coupon',
    amount_off: amount_off ?? null,
    created: books.now,
    currency: (amount_off && input.currency) || null,
    duration,
    duration_in_months: duration_in_months ?? null,
    livemode: false,
    max_redemptions: input.max_redemptions ?? null,
    metadata: newMetadata(input.metadata),
    name: input.name ?? null,
    percent_off: percent_off ?? null,
    redeem_by: input.redeem_by ?? null,
    times_redeemed: input.times_redeemed ?? 0,
    valid: true,
  };
  if (input.applies_to) coupon.applies_to = input.applies_to;
  coupon.valid = isRedeemable(coupon, coupon.redeem_by, books.clock.seconds());
  return create(books, 'coupons', coupon, 'coupon.created');
}

export function isRedeemable(offer: Coupon | PromotionCode, deadline: number | null, now: number): boolean {
  return offer.times_redeemed < (offer.max_redemptions ?? Infinity) && now <= (deadline ?? Infinity);
}

export type PromotionCodeInput = Partial<
  Pick<PromotionCode, 'id' | 'active' | 'code' | 'customer' | 'expires_at' | 'max_redemptions'>
> & {
  restrictions?: Partial<PromotionCode['restrictions']>;
  metadata?: MetadataChanges;
};

export function createPromotionCode(books: Books, coupon: Coupon, input: PromotionCodeInput): PromotionCode {
  const promotionCode: PromotionCode = {
    id: input.id ?? newId(books, 'promo'),
    object: 'promotion_code',
    active: input.active ?? true,
    code: input.code ?? books.ids.token(8).toUpperCase(),
    coupon,
    created: books.now,
    customer: input.customer ?? null,
    customer_account: null,
    expires_at: input.expires_at ?? null,
    livemode: false,
    max_redemptions: input.max_redemptions ?? null,
    metadata: newMetadata(input.metadata),
    promotion: { coupon: coupon.id, type: 'coupon' },
    restrictions: {
      first_time_transaction: false,
      minimum_amount: null,
      minimum_amount_currency: null,
      ...input.restrictions,
    },
    times_redeemed: 0,
  };
  if (promotionCode.active) checkCodeIsFree(books, promotionCode);
  return create(books, 'promotion_codes', promotionCode, 'promotion_code.created');
}

/** Active codes may be the same only if they are for different customers. */
export function checkCodeIsFree(books: Books, { id, code, customer }: PromotionCode): void {
  const clashes = (other: PromotionCode): boolean =>
    other.active && other.id !== id && (!customer || !other.customer || other.customer === customer);
  if (books.db.promotion_codes.by('code', code.toLowerCase()).some(clashes)) {
    throw invalid(`An active promotion code with \`code: ${code}\` already exists.`, { param: 'code' });
  }
}

export interface DiscountChoice {
  coupon?: string;
  promotion_code?: string;
  /** One that is already in force. */
  discount?: string;
}

export interface Purchase {
  customer: string | null;
  currency: string;
  /** Before discounts. */
  amount: number;
}

export interface Offer {
  coupon: Coupon;
  promotionCode: PromotionCode | undefined;
}

/** Finds the coupon behind a choice, and refuses one that this purchase may not use. */
export function offerFor(books: Books, choice: DiscountChoice, purchase: Purchase): Offer {
  checkExclusive({ coupon: choice.coupon, promotion_code: choice.promotion_code });
  const promotionCode = choice.promotion_code
    ? find(books, 'promotion_codes', choice.promotion_code, 'promotion_code')
    : undefined;
  if (promotionCode) checkPromotionCode(books, promotionCode, purchase);
  const id = promotionCode?.coupon.id ?? choice.coupon;
  if (!id) throw missing('discounts[0][coupon]', 'You must pass exactly one of coupon, discount or promotion_code.');
  const coupon = find(books, 'coupons', id, 'coupon');
  if (!isRedeemable(coupon, coupon.redeem_by, books.now)) {
    throw invalid(`Coupon ${id} is expired or used up, and cannot be applied.`, {
      code: 'coupon_expired',
      param: 'coupon',
    });
  }
  if (coupon.currency && coupon.currency !== purchase.currency) {
    throw invalid(
      `The coupon's currency (${coupon.currency}) does not match that of the purchase (${purchase.currency}).`,
      { param: 'coupon' },
    );
  }
  return { coupon, promotionCode };
}

function checkPromotionCode(books: Books, code: PromotionCode, { customer, amount }: Purchase): void {
  const refuse = (reason: string): never => {
    throw invalid(`This promotion code cannot be redeemed because ${reason}.`, { param: 'promotion_code' });
  };
  if (!code.active || !isRedeemable(code, code.expires_at, books.now)) refuse('it is inactive, expired or used up');
  if (code.customer && code.customer !== customer) refuse('it is for another customer');
  if (amount < (code.restrictions.minimum_amount ?? 0)) refuse('the purchase does not meet the minimum amount');
  if (
    code.restrictions.first_time_transaction &&
    books.db.charges.by('customer', customer ?? '').some(({ paid }) => paid)
  ) {
    refuse('the associated customer has prior transactions');
  }
}

export type DiscountHolder = Partial<Pick<Discount, 'subscription' | 'invoice' | 'checkout_session'>>;

export function redeem(
  books: Books,
  choices: DiscountChoice[],
  purchase: Purchase,
  holder: DiscountHolder,
): Discount[] {
  return choices.map((choice) => {
    if (choice.discount) return find(books, 'discounts', choice.discount, 'discount');
    const { coupon, promotionCode } = offerFor(books, choice, purchase);
    const times_redeemed = coupon.times_redeemed + 1;
    const redeemed = change(books, 'coupons', coupon, {
      times_redeemed,
      valid: times_redeemed !== coupon.max_redemptions,
    });
    if (promotionCode) {
      const uses = promotionCode.times_redeemed + 1;
      change(books, 'promotion_codes', promotionCode, {
        times_redeemed: uses,
        active: uses !== promotionCode.max_redemptions,
      });
    }
    const months = coupon.duration_in_months;
    const discount: Discount = {
      id: newId(books, 'di'),
      object: 'discount',
      checkout_session: holder.checkout_session ?? null,
      coupon: redeemed,
      customer: purchase.customer,
      customer_account: null,
      end: months ? addCycles(books.now, { interval: 'month', interval_count: months }, 1) : null,
      invoice: holder.invoice ?? null,
      invoice_item: null,
      promotion_code: promotionCode?.id ?? null,
      source: { coupon: coupon.id, type: 'coupon' },
      start: books.now,
      subscription: holder.subscription ?? null,
      subscription_item: null,
    };
    return create(books, 'discounts', discount, 'customer.discount.created');
  });
}

export function discountsOf(books: Books, holder: { discounts: string[] }): Discount[] {
  return holder.discounts.map((id) => find(books, 'discounts', id));
}

export interface Discountable {
  amount: number;
  discountable?: boolean;
  price: { product: string } | null;
}

/** What each coupon takes off each line, by line and then by coupon. Each works on what the earlier ones left. */
export function reductionsOf(lines: Discountable[], coupons: Coupon[]): number[][] {
  const left = lines.map(({ amount, discountable = true }) => (discountable ? Math.max(amount, 0) : 0));
  const reductions = lines.map((): number[] => []);
  for (const { applies_to, percent_off, amount_off } of coupons) {
    const eligible = left.map((amount, line) =>
      !applies_to || applies_to.products.includes(lines[line]?.price?.product ?? '') ? amount : 0,
    );
    let base = sum(eligible);
    let undivided = percent_off ? Math.round((base * percent_off) / 100) : Math.min(amount_off ?? 0, base);
    for (const [line, amount] of eligible.entries()) {
      const share = amount && Math.round((undivided * amount) / base);
      reductions[line]?.push(share);
      left[line] = (left[line] ?? 0) - share;
      undivided -= share;
      base -= amount;
    }
  }
  return reductions;
}
