import { defineClone } from '../../world/define-clone.js';
import { STRIPE } from '../catalogue.js';

export default defineClone({ ...STRIPE, collections: {}, operations: [] });
