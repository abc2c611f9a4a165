import { defineClone } from '../../world/define-clone.js';
import { SLACK } from '../catalogue.js';

export default defineClone({ ...SLACK, collections: {}, operations: [] });
