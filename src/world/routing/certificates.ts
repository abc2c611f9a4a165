import { createHash, createPublicKey, generateKeyPairSync, randomBytes, sign, X509Certificate } from 'node:crypto';
import { AsnConvert, OctetString } from '@peculiar/asn1-schema';
import * as x509 from '@peculiar/asn1-x509';

/** Both are PEM. */
export interface KeyedCertificate {
  cert: string;
  key: string;
}

export interface Validity {
  notBefore: Date;
  notAfter: Date;
}

const ECDSA_WITH_SHA256 = '1.2.840.10045.4.3.2';
const COMMON_NAME = '2.5.4.3';

/** An authority that can vouch for these hosts and their subdomains, and for no other name or address. */
export function createAuthority(hosts: readonly string[], validity: Validity): KeyedCertificate {
  const domains = new Set(hosts.map((host) => host.replace(/^\*\./, '')));
  const subtrees = (names: Partial<x509.GeneralName>[]): x509.GeneralSubtrees =>
    new x509.GeneralSubtrees(names.map((name) => new x509.GeneralSubtree({ base: new x509.GeneralName(name) })));
  const constraints = new x509.NameConstraints({
    permittedSubtrees: subtrees([...domains].map((dNSName) => ({ dNSName }))),
    excludedSubtrees: subtrees([{ iPAddress: '0.0.0.0/0' }, { iPAddress: '::/0' }]),
  });
  const key = createKey();
  const usage = new x509.KeyUsage(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign);
  const cert = issue({ key, name: authorityName(key) }, key, validity, [
    extension(x509.id_ce_basicConstraints, new x509.BasicConstraints({ cA: true, pathLenConstraint: 0 }), true),
    extension(x509.id_ce_keyUsage, usage, true),
    extension(x509.id_ce_nameConstraints, constraints, true),
  ]);
  return { cert, key };
}

/** A server's certificate, with every extension that strict verifiers such as Python 3.13's ask for. */
export function createLeaf(hosts: readonly string[], authorityKey: string, validity: Validity): KeyedCertificate {
  const key = createKey();
  const names = new x509.SubjectAlternativeName(hosts.map((dNSName) => new x509.GeneralName({ dNSName })));
  const cert = issue({ key, name: nameOf('proofloop clone') }, authorityKey, validity, [
    extension(x509.id_ce_basicConstraints, new x509.BasicConstraints(), true),
    extension(x509.id_ce_keyUsage, new x509.KeyUsage(x509.KeyUsageFlags.digitalSignature), true),
    extension(x509.id_ce_extKeyUsage, new x509.ExtendedKeyUsage([x509.id_kp_serverAuth])),
    extension(x509.id_ce_subjectAltName, names),
  ]);
  return { cert, key };
}

function issue(
  subject: { key: string; name: x509.Name },
  authorityKey: string,
  validity: Validity,
  extensions: x509.Extension[],
): string {
  const algorithm = new x509.AlgorithmIdentifier({ algorithm: ECDSA_WITH_SHA256 });
  const keyIdentifier = new x509.KeyIdentifier(identifierOf(authorityKey));
  const tbsCertificate = new x509.TBSCertificate({
    version: x509.Version.v3,
    // The first byte keeps the number positive and free of leading zeros.
    serialNumber: Uint8Array.of(0x40, ...randomBytes(15)).buffer,
    signature: algorithm,
    issuer: authorityName(authorityKey),
    validity: new x509.Validity(validity),
    subject: subject.name,
    subjectPublicKeyInfo: AsnConvert.parse(publicKeyOf(subject.key), x509.SubjectPublicKeyInfo),
    extensions: new x509.Extensions([
      ...extensions,
      extension(x509.id_ce_subjectKeyIdentifier, new x509.SubjectKeyIdentifier(identifierOf(subject.key))),
      extension(x509.id_ce_authorityKeyIdentifier, new x509.AuthorityKeyIdentifier({ keyIdentifier })),
    ]),
  });
  const signature = sign('sha256', Buffer.from(AsnConvert.serialize(tbsCertificate)), authorityKey);
  const certificate = new x509.Certificate({
    tbsCertificate,
    signatureAlgorithm: algorithm,
    signatureValue: Uint8Array.from(signature).buffer,
  });
  return new X509Certificate(Buffer.from(AsnConvert.serialize(certificate))).toString();
}

function extension(extnID: string, value: object, critical = false): x509.Extension {
  return new x509.Extension({ extnID, critical, extnValue: new OctetString(AsnConvert.serialize(value)) });
}

function createKey(): string {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}

function publicKeyOf(key: string): Buffer {
  return createPublicKey(key).export({ type: 'spki', format: 'der' });
}

function identifierOf(key: string): Buffer {
  return createHash('sha256').update(publicKeyOf(key)).digest().subarray(0, 20);
}

/** Verifiers look an issuer up by name, so two authorities must not share one. */
function authorityName(key: string): x509.Name {
  return nameOf(`proofloop routing ${identifierOf(key).toString('hex', 0, 6)}`);
}

function nameOf(utf8String: string): x509.Name {
  const name = new x509.AttributeTypeAndValue({ type: COMMON_NAME, value: new x509.AttributeValue({ utf8String }) });
  return new x509.Name([new x509.RelativeDistinguishedName([name])]);
}
