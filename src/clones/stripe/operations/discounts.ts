import * as z from 'zod';
import { Resource, type StripeOperation } from '../api/endpoint.js';
import { checkExclusive, invalid, missing } from '../api/errors.js';
import * as param from '../api/params.js';
import { checkCodeIsFree, createCoupon, createPromotionCode, isRedeemable } from '../billing/discounts.js';
import { type Books, change, find, remove } from '../records/books.js';

const coupons = new Resource('coupons', 'coupons');
const promotionCodes = new Resource('promotion_codes', 'promotionCodes');

const couponLabels = () => ({ metadata: param.metadata(), name: param.unsettable(z.string().max(40)) });

export const couponTerms = () => ({
  ...couponLabels(),
  amount_off: param.positive(),
  applies_to: param.fields({}, { products: z.array(param.word()) }),
  currency: param.currency(),
  duration: z.enum(['forever', 'once', 'repeating']),
  duration_in_months: param.positive(),
  max_redemptions: param.positive(),
  percent_off: param.decimal(z.number().min(0.01).max(100)),
});

export const promotionCodeTerms = () => ({
  active: param.flag(),
  code: z.string().regex(/^[\w-]{1,500}$/, 'must hold only letters, digits and dashes'),
  coupon: param.word(),
  customer: param.word(),
  max_redemptions: param.positive(),
  metadata: param.metadata(),
  restrictions: param.fields({
    first_time_transaction: param.flag(),
    minimum_amount: param.positive(),
    minimum_amount_currency: param.currency(),
  }),
});

function checkFuture(books: Books, time: number | undefined, parameter: string): void {
  if (time === undefined || time > books.now) return;
  throw invalid('Invalid timestamp: must be an integer Unix timestamp in the future.', { param: parameter });
}

export const discountOperations: StripeOperation[] = [
  coupons.create({
    optional: () => ({ ...couponTerms(), id: param.word(), redeem_by: param.timestamp() }),
    handle(input, books) {
      checkFuture(books, input.redeem_by, 'redeem_by');
      for (const product of input.applies_to?.products ?? []) find(books, 'products', product, 'applies_to[products]');
      return createCoupon(books, input);
    },
  }),
  coupons.retrieve(),
  coupons.update({
    optional: couponLabels,
    handle: (coupon, changes, books) => change(books, 'coupons', coupon, changes, 'coupon.updated'),
  }),
  coupons.delete((coupon, books) => {
    for (const code of books.db.promotion_codes.by('coupon', coupon.id)) {
      change(books, 'promotion_codes', code, { active: false }, 'promotion_code.updated');
    }
    return remove(books, 'coupons', coupon, 'coupon.deleted');
  }),
  coupons.list(),
  promotionCodes.create({
    optional: () => ({
      ...promotionCodeTerms(),
      expires_at: param.timestamp(),
      promotion: param.fields({ coupon: param.word() }, { type: z.enum(['coupon']) }),
    }),
    handle(input, books) {
      checkExclusive({ coupon: input.coupon, promotion: input.promotion });
      const id = input.promotion?.coupon ?? input.coupon;
      if (!id) throw missing('promotion');
      const coupon = find(books, 'coupons', id, 'coupon');
      if (!coupon.valid)
        throw invalid(`Coupon ${id} is expired or used up.`, { code: 'coupon_expired', param: 'coupon' });
      checkFuture(books, input.expires_at, 'expires_at');
      if ((input.expires_at ?? 0) > (coupon.redeem_by ?? Infinity)) {
        throw invalid("`expires_at` cannot be after the coupon's `redeem_by`.", { param: 'expires_at' });
      }
      if ((input.max_redemptions ?? 0) > (coupon.max_redemptions ?? Infinity)) {
        throw invalid("`max_redemptions` cannot be greater than the coupon's.", { param: 'max_redemptions' });
      }
      if (input.customer) find(books, 'customers', input.customer, 'customer');
      return createPromotionCode(books, coupon, input);
    },
  }),
  promotionCodes.retrieve(),
  promotionCodes.update({
    optional: () => ({ active: param.flag(), metadata: param.metadata() }),
    handle(code, changes, books) {
      if (changes.active) {
        const isLive = books.db.coupons.get(code.coupon.id)?.valid && isRedeemable(code, code.expires_at, books.now);
        if (!isLive)
          throw invalid('A promotion code can be reactivated only while it and its coupon can be redeemed.', {
            param: 'active',
          });
        checkCodeIsFree(books, code);
      }
      return change(books, 'promotion_codes', code, changes, 'promotion_code.updated');
    },
  }),
  promotionCodes.list({
    optional: () => ({ active: param.flag(), code: param.word(), coupon: param.word(), customer: param.word() }),
    filters: (input) => ({ ...input, code: input.code?.toLowerCase() }),
  }),
];
