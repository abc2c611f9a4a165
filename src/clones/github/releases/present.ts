import { presentUser } from '../accounts/present.js';
import { gitOrigin, nodeId, repoUrl, type Schemas, WEB } from '../api/wire.js';
import { encodePath } from '../code/present.js';
import type { Acting } from '../context.js';
import type { Asset, Release } from './collections.js';
import { assetsOf, releaseOf } from './releases.js';

const API = 'https://api.github.com';
const UPLOADS = 'https://uploads.github.com';

/** A draft has no tag yet, so its addresses hold a stand-in. */
export function tagInAddress(release: Release): string {
  return release.draft ? `untagged-${release.id}` : release.tag_name;
}

export function releasePage(release: Release): string {
  return `${WEB}/${release.repo}/releases/tag/${encodePath(tagInAddress(release))}`;
}

export function assetDownloadUrl(acting: Acting, asset: Asset): string {
  const tag = encodePath(tagInAddress(releaseOf(acting.db, asset)));
  return `${gitOrigin(acting)}/${asset.repo}/releases/download/${tag}/${encodeURIComponent(asset.name)}`;
}

export function presentAsset(acting: Acting, asset: Asset): Schemas['release-asset'] {
  const { repo, release_id: _, uploader, ...stored } = asset;
  return {
    ...stored,
    url: `${repoUrl(acting, repo).replace(UPLOADS, API)}/releases/assets/${asset.id}`,
    browser_download_url: assetDownloadUrl(acting, asset),
    node_id: nodeId('ReleaseAsset', asset.id),
    state: 'uploaded',
    download_count: 0,
    uploader: presentUser(acting, uploader),
  };
}

export function presentRelease(acting: Acting, release: Release): Schemas['release'] {
  const { repo, latest: _, author, name, body, ...stored } = release;
  const base = repoUrl(acting, repo);
  const url = `${base}/releases/${release.id}`;
  const archive = (kind: string): string | null =>
    release.draft ? null : `${base}/${kind}/${encodePath(release.tag_name)}`;
  return {
    ...stored,
    url,
    html_url: releasePage(release),
    assets_url: `${url}/assets`,
    upload_url: `${url.replace(API, UPLOADS)}/assets{?name,label}`,
    tarball_url: archive('tarball'),
    zipball_url: archive('zipball'),
    node_id: nodeId('Release', release.id),
    name: name || null,
    body: body || null,
    immutable: false,
    author: presentUser(acting, author),
    assets: assetsOf(acting.db, release).map((asset) => presentAsset(acting, asset)),
  };
}
