package org.loops.dsl.ide.lsp.assist;

import java.util.List;
import java.util.stream.Stream;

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
      words("assert break continue else for global if inline reg return stack while");
  static final List<String> BEFORE_TYPE = words("reg stack inline global param ptr const mut");
  static final List<String> POINTERS = words("ptr const mut");
  static final List<String> STORAGES = words("reg stack inline");
  static final List<String> SIZES = words("u8 u16 u32 u64 u128 u256");
  static final List<String> WORDS = plus(SIZES, "ui8 ui16 ui32 ui64 si8 si16 si32 si64");
  static final List<String> TYPES = plus(WORDS, "bool int");
  static final List<String> CLAUSES = words("requires ensures args res");
  static final List<String> OPERANDS = words("true false min max");
  static final List<String> PREDICATES = words("is_var_init is_arr_init is_mem_init");
  static final List<String> QUANTIFIERS = words("any all none");

  private static final String BODY = " {\n\t$0\n}";

  private static final String FUNCTION =
      "fn ${1:name}(reg u64 ${2:x}) -> reg u64 {\n\t$0\n\treturn ${2:x};\n}";

  static final List<Template> DEFINITIONS =
      List.of(
          new Template(
              "export fn …",
              "a function that C can call",
              "export fn ${1:name}(reg u64 ${2:p}) -> reg u64 {\n\treg u64 ${3:r};\n\t$0\n\treturn ${3:r};\n}"),
          new Template("fn …", "a function of this program", FUNCTION),
          new Template("inline fn …", "a function that each call copies", "inline " + FUNCTION),
          new Template(
              "test …", "a function that `loopc test` runs", "#[test]\nfn ${1:name}()" + BODY),
          new Template("param …", "a constant", "param int ${1:N} = ${2:0};"),
          new Template("namespace …", "a prefix for names", "namespace ${1:Name}" + BODY),
          new Template(
              "from … require",
              "a file of a library",
              "from ${1:Library} require \"${2:file}.jinc\""));

  static final List<Template> IDIOMS =
      List.of(
          new Template(
              "spill … unspill",
              "frees a register for some statements",
              "() = #spill(${1:x});\n$0\n() = #unspill(${1:x});"),
          new Template(
              "bits …",
              "matches bit segments",
              "#bits_${1:lsb}(${2:low}:${3:12}, ${4:high}:${5:12}) = ${6:in[k:3]};"));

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
              "keeps an msf exact",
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

  private static List<String> plus(List<String> some, String more) {
    return Stream.concat(some.stream(), words(more).stream()).toList();
  }

  private static List<String> words(String spaced) {
    return List.of(spaced.split(" "));
  }
}
