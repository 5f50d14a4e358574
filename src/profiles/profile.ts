/** What can be known of an agent without starting it or reading the disk. */
export interface Profile {
  /** Its name in a sentence. */
  title: string;
  /** The command that installs or updates it. */
  install: string;
  /** The cure for a refused sign-in: the start of a sentence, with no full stop. */
  signIn: string;
}
