import { defineClone } from '../../world/define-clone.js';
import { GITHUB } from '../catalogue.js';

export default defineClone({ ...GITHUB, collections: {}, operations: [] });
