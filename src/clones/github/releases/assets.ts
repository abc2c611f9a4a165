import { hash } from 'node:crypto';
import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { callerOf } from '../accounts/accounts.js';
import { found, validationFailed } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import { type RepoAddress, repoInput } from '../api/inputs.js';
import { paged, paging } from '../api/paging.js';
import { created } from '../api/wire.js';
import { type Acting, type Db, type GitHubOperation, operation } from '../context.js';
import { readRepo, writeRepo } from '../repos/access.js';
import type { Asset, Release } from './collections.js';
import { readRelease, writeRelease } from './operations.js';
import { presentAsset, tagInAddress } from './present.js';
import { assetsOf, latestRelease, releaseOf, visibleReleases } from './releases.js';

const BINARY = 'application/octet-stream';

interface AssetDraft {
  name: string;
  label?: string;
  content_type?: string;
}

/** The name that GitHub would give: it writes a full stop for what a name may not hold. Refuses one that is taken. */
function availableName(db: Db, release: Release, wanted: string, own?: Asset): string {
  const name = wanted
    .replace(/[^\w@+-]+/g, '.')
    .replace(/^\./, 'default.')
    .replace(/\.$/, '');
  const error = { resource: 'ReleaseAsset', field: 'name' };
  if (name === '') throw validationFailed({ ...error, code: 'missing_field' });
  if (assetsOf(db, release).some((asset) => sameName(asset.name, name) && asset.id !== own?.id)) {
    throw validationFailed({ ...error, code: 'already_exists' });
  }
  return name;
}

export function createAsset(acting: Acting, release: Release, draft: AssetDraft, bytes: Buffer): Asset {
  const { db, ids, clock } = acting;
  const name = availableName(db, release, draft.name);
  if (bytes.length === 0) {
    const message = 'size must be greater than or equal to 1';
    throw validationFailed({ resource: 'ReleaseAsset', code: 'custom', field: 'size', message });
  }
  const { digest } = db.asset_contents.put({ digest: `sha256:${hash('sha256', bytes)}`, bytes });
  return db.release_assets.insert({
    id: ids.next('release asset', 61_000_001),
    repo: release.repo,
    release_id: release.id,
    name,
    label: draft.label ?? '',
    content_type: draft.content_type ?? BINARY,
    size: bytes.length,
    digest,
    uploader: callerOf(acting),
    created_at: clock.iso(),
    updated_at: clock.iso(),
  });
}

function readAsset(acting: Acting, address: RepoAddress & { asset_id: number }): Asset {
  const asset = found(acting.db.release_assets.get(address.asset_id));
  readRelease(acting, { ...address, release_id: asset.release_id });
  return asset;
}

function download(db: Db, asset: Asset): Reply {
  const headers = { 'content-type': BINARY, 'content-disposition': `attachment; filename=${asset.name}` };
  return new Reply(200, found(db.asset_contents.get(asset.digest)).bytes, { headers });
}

const RELEASES = '/repos/{owner}/{repo}/releases';

export const assetOperations: GitHubOperation[] = [
  operation({
    name: 'repos/list-release-assets',
    summary: "List a release's assets",
    route: `GET ${RELEASES}/{release_id}/assets`,
    tool: 'list_release_assets',
    input: () => repoInput({ release_id: integer(), ...paging() }),
    handle: (input, context) =>
      paged(context, input, assetsOf(context.db, readRelease(context, input)), (asset) => presentAsset(context, asset)),
  }),
  operation({
    name: 'repos/upload-release-asset',
    summary: 'Upload a release asset',
    route: `POST ${RELEASES}/{release_id}/assets`,
    tool: false,
    input: () => repoInput({ release_id: integer(), name: z.string(), label: z.string().optional() }),
    handle(input, context) {
      const { headers, body } = context.request;
      const draft = { ...input, content_type: headers['content-type'] };
      return created(presentAsset(context, createAsset(context, writeRelease(context, input), draft, body)));
    },
  }),
  operation({
    name: 'repos/get-release-asset',
    summary: 'Get a release asset, or its content',
    route: `GET ${RELEASES}/assets/{asset_id}`,
    tool: 'minor',
    input: () => repoInput({ asset_id: integer() }),
    handle(input, context) {
      const asset = readAsset(context, input);
      return context.request.headers.accept?.includes(BINARY)
        ? download(context.db, asset)
        : presentAsset(context, asset);
    },
  }),
  operation({
    name: 'repos/download-release-asset',
    summary: 'Download a release asset from its public address',
    route: ['GET /{owner}/{repo}/releases/download/{file+}', 'GET /{owner}/{repo}/releases/latest/download/{file}'],
    tool: false,
    input: () => repoInput({ file: z.string() }),
    handle(input, context) {
      const { db } = context;
      const repo = readRepo(context, input);
      const [, tag, name] = /^(?:(.*)\/)?(.*)$/s.exec(input.file) ?? [];
      const release = tag
        ? visibleReleases(context, repo).find((candidate) => tagInAddress(candidate) === tag)
        : latestRelease(db, repo.full_name);
      return download(db, found(assetsOf(db, found(release)).find((asset) => asset.name === name)));
    },
  }),
  operation({
    name: 'repos/update-release-asset',
    summary: 'Rename or label a release asset',
    route: `PATCH ${RELEASES}/assets/{asset_id}`,
    tool: 'minor',
    input: () => repoInput({ asset_id: integer(), name: z.string().optional(), label: z.string().optional() }),
    unsupported: ['state'],
    handle(input, context) {
      const { db, clock } = context;
      writeRepo(context, input);
      const asset = readAsset(context, input);
      const name = availableName(db, releaseOf(db, asset), input.name ?? asset.name, asset);
      return presentAsset(
        context,
        db.release_assets.update(asset, { name, label: input.label, updated_at: clock.iso() }),
      );
    },
  }),
  operation({
    name: 'repos/delete-release-asset',
    summary: 'Delete a release asset',
    route: `DELETE ${RELEASES}/assets/{asset_id}`,
    tool: 'delete_release_asset',
    input: () => repoInput({ asset_id: integer() }),
    handle(input, context) {
      writeRepo(context, input);
      context.db.release_assets.delete(readAsset(context, input));
    },
  }),
];
