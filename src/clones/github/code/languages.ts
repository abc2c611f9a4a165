export interface Language {
  name: string;
  aliases?: string[];
  extensions: string[];
  /** GitHub leaves data and prose out of a repository's languages. */
  isData?: true;
}

const LANGUAGES: Language[] = [
  { name: 'JavaScript', aliases: ['js'], extensions: ['js', 'mjs', 'cjs', 'jsx'] },
  { name: 'TypeScript', aliases: ['ts'], extensions: ['ts', 'mts', 'cts', 'tsx'] },
  { name: 'Python', aliases: ['py'], extensions: ['py'] },
  { name: 'Go', aliases: ['golang'], extensions: ['go'] },
  { name: 'Ruby', aliases: ['rb'], extensions: ['rb'] },
  { name: 'Rust', aliases: ['rs'], extensions: ['rs'] },
  { name: 'Java', extensions: ['java'] },
  { name: 'Kotlin', extensions: ['kt', 'kts'] },
  { name: 'Swift', extensions: ['swift'] },
  { name: 'PHP', extensions: ['php'] },
  { name: 'C', extensions: ['c', 'h'] },
  { name: 'C++', aliases: ['cpp'], extensions: ['cc', 'cpp', 'cxx', 'hpp'] },
  { name: 'C#', aliases: ['csharp'], extensions: ['cs'] },
  { name: 'Shell', aliases: ['bash', 'sh'], extensions: ['sh', 'bash'] },
  { name: 'HCL', aliases: ['terraform'], extensions: ['tf', 'hcl'] },
  { name: 'HTML', extensions: ['html'] },
  { name: 'CSS', extensions: ['css'] },
  { name: 'Markdown', aliases: ['md'], extensions: ['md'], isData: true },
  { name: 'YAML', aliases: ['yml'], extensions: ['yml', 'yaml'], isData: true },
  { name: 'JSON', extensions: ['json'], isData: true },
  { name: 'SQL', extensions: ['sql'], isData: true },
  { name: 'TOML', extensions: ['toml'], isData: true },
];

export function languageNamed(given: string): Language | undefined {
  const wanted = given.toLowerCase();
  return LANGUAGES.find(({ name, aliases }) => name.toLowerCase() === wanted || aliases?.includes(wanted));
}

export function languageOf(path: string): Language | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
  return LANGUAGES.find(({ extensions }) => extensions.includes(extension));
}
