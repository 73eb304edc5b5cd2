package org.loops.dsl.ide.lsp;

import java.util.List;

/** The words and forms that no program declares. */
final class Vocabulary {
  /** A form with gaps, in the protocol's snippet syntax. */
  record Template(String label, String description, String snippet) {
    /** For an editor that knows no snippets. */
    String plain() {
      return snippet.replaceAll("\\$\\{\\d+:([^}]*)}", "$1").replace("$0", "");
    }
  }

  static final List<String> ITEMS = words("export fn from inline namespace param require type");
  static final List<String> STATEMENTS =
      words("break continue else for global if inline reg return stack while");
  static final List<String> BEFORE_TYPE = words("reg stack inline global param ptr const mut");
  static final List<String> POINTERS = words("ptr const mut");
  static final List<String> TYPES =
      words("bool int u8 u16 u32 u64 u128 u256 ui8 ui16 ui32 ui64 si8 si16 si32 si64");
  static final List<String> QUANTIFIERS = words("any all none");

  private static final String BODY = " {\n\t$0\n}";

  static final List<Template> LOOPS =
      List.of(
          new Template("for … to", "counts up", "for ${1:i} = ${2:0} to ${3:n}" + BODY),
          new Template("for … downto", "counts down", "for ${1:i} = ${2:n} downto ${3:0}" + BODY),
          new Template(
              "for … to … step", "counts in steps", "for ${1:i} = ${2:0} to ${3:n}, ${4:2}" + BODY),
          new Template(
              "for … [spill]",
              "frees the counter's register in the body",
              "for ${1:i} = ${2:0} to ${3:n} [spill]" + BODY),
          new Template(
              "for … unrolled",
              "one copy of the body for each value",
              "#[inline] for ${1:i} = ${2:0} to ${3:4}" + BODY),
          new Template("for … in array", "visits each cell", "for ${1:x} in ${2:a}" + BODY),
          new Template(
              "for … in range", "visits both ends too", "for ${1:i} in (${2:0}..${3:last})" + BODY),
          new Template(
              "for … in half-open range",
              "stops before the end",
              "for ${1:i} in (${2:0}..<${3:n})" + BODY),
          new Template(
              "for … in memory",
              "visits each word at an address",
              "for ${1:x} in [:${2:u64} ${3:p} : ${4:n}]" + BODY),
          new Template(
              "for … hardened",
              "keeps a misspeculation flag exact",
              "#[update_msf=${1:ms}] for ${2:i} = ${3:0} to ${4:n}" + BODY),
          new Template(
              "while … match",
              "takes one record after another from a buffer",
              "while (#bits_msb(${1:x}:${2:8}, [${3:i} : ${1:x}], ...[${4:p} : ${5:n}]) = [${4:p} : ${5:n}])"
                  + BODY),
          new Template("while …", "runs while the condition holds", "while (${1:i < n})" + BODY));

  static final List<Template> QUANTIFIED =
      List.of(
          quantified("any", "true if some element satisfies the condition"),
          quantified("all", "true if every element satisfies the condition"),
          quantified("none", "true if no element satisfies the condition"));

  private Vocabulary() {}

  private static Template quantified(String quantifier, String description) {
    return new Template(
        "for " + quantifier + " …",
        description,
        "for " + quantifier + " ${1:x} in ${2:a}: (${3:x == 0})");
  }

  private static List<String> words(String spaced) {
    return List.of(spaced.split(" "));
  }
}
