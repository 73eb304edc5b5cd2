package org.loops.dsl.frontend;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Code;
import org.loops.dsl.diagnostics.Refusal;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.Place;
import org.loops.dsl.syntax.ast.AnnotatedStep;
import org.loops.dsl.syntax.ast.AnnotationList;
import org.loops.dsl.syntax.ast.Call;
import org.loops.dsl.syntax.ast.CountedStep;
import org.loops.dsl.syntax.ast.EachStep;
import org.loops.dsl.syntax.ast.Entry;
import org.loops.dsl.syntax.ast.Expression;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.ast.NumberLiteral;
import org.loops.dsl.syntax.ast.StringLiteral;

/**
 * Reads annotations. Those that loopc acts on must have the right kind of value; any other is kept.
 */
final class AnnotationReader {
  private static final Set<String> COUNTS =
      Set.of("stacksize", "stackallocsize", "calldepth", "callee_saved");
  private static final Set<String> SIZES = Set.of("stackalign", "stackzerosize");
  private static final Map<String, List<String>> CHOICES =
      Map.of(
          "returnaddress",
          List.of("stack", "reg"),
          "stackzero",
          List.of("loop", "loopSCT", "unrolled"));
  private static final List<String> WORD_SIZES = List.of("u8", "u16", "u32", "u64", "u128", "u256");

  private final Walk walk;

  AnnotationReader(Walk walk) {
    this.walk = walk;
  }

  Annotations read(List<AnnotationList> lists) {
    Annotations all = Annotations.NONE;
    for (AnnotationList list : lists) {
      all = all.and(read(list));
    }
    return all;
  }

  Annotations read(AnnotationList list) {
    if (!list.isBracketed()) {
      noteMissingBrackets(list);
    }
    List<Annotations.Annotation> all = new ArrayList<>();
    for (Entry entry : list.getEntries()) {
      walk.run(() -> all.add(new Annotations.Annotation(key(entry), checked(key(entry), entry))));
    }
    return new Annotations(List.copyOf(all));
  }

  private void noteMissingBrackets(AnnotationList list) {
    Entry entry = list.getEntries().get(0);
    EObject target = list.eContainer();
    while (target instanceof AnnotatedStep annotated) {
      target = annotated.getStatement();
    }
    if (key(entry).equals("inline")
        && (target instanceof CountedStep || target instanceof EachStep)) {
      walk.extension(walk.span(list), "`#inline` without brackets");
      walk.transcriber.replace(walk.span(list), "#[inline]");
    } else {
      walk.older.replace(
          OlderSpellings.Kind.BARE_ANNOTATION,
          walk.span(list),
          "#[" + walk.span(entry).text() + "]");
    }
  }

  String key(Entry entry) {
    return entry.getKey() instanceof Name name
        ? name.getText()
        : Literals.text(walk.span(entry.getKey()));
  }

  private Annotations.Value checked(String key, Entry entry) {
    if (COUNTS.contains(key)) {
      return count(key, entry);
    }
    if (SIZES.contains(key)) {
      return size(key, entry);
    }
    if (key.equals("required_alignment")) {
      return alignments(entry);
    }
    Annotations.Value value = plain(entry);
    if (CHOICES.containsKey(key)
        && !(value instanceof Annotations.Text text && CHOICES.get(key).contains(text.value()))) {
      throw needs(key, entry, "one of the values `" + String.join("`, `", CHOICES.get(key)) + "`");
    }
    if (key.equals("overlay") && !(value instanceof Annotations.Text)) {
      throw needs(key, entry, "a name, as in `overlay = scratch`");
    }
    return value;
  }

  /** jasminc only warns of a wrong one. An access that needs it is still refused without it. */
  private Annotations.Value alignments(Entry entry) {
    Annotations.Value value = plain(entry);
    if (!(value instanceof Annotations.Group sizes
        && sizes.members().all().stream()
            .allMatch(each -> each.value() instanceof Annotations.Size))) {
      walk.report(
          walk.error(
                  Code.ANNOTATION_IGNORED,
                  entry,
                  "`required_alignment` takes a word size for each parameter that it names")
              .cure("write it like `required_alignment = { p = u64 }`"));
    }
    return value;
  }

  private Annotations.Value count(String key, Entry entry) {
    if (entry.getValue() instanceof StringLiteral) {
      String digits = Literals.text(walk.span(entry.getValue()));
      if (digits.matches("[0-9]{1,18}")) {
        return new Annotations.Count(new BigInteger(digits));
      }
    } else if (entry.getValue() != null) {
      return new Annotations.Count(walk.globals.integer(entry.getValue(), "`" + key + "`"));
    }
    throw needs(key, entry, "a number");
  }

  private Annotations.Value size(String key, Entry entry) {
    Annotations.Value value = plain(entry);
    if (value instanceof Annotations.Text text && WORD_SIZES.contains(text.value())) {
      return new Annotations.Size(Types.word(text.value()).bits());
    }
    if (value instanceof Annotations.Size) {
      return value;
    }
    throw needs(key, entry, "a word size, from `u8` to `u256`");
  }

  private Annotations.Value plain(Entry entry) {
    Expression value = entry.getValue();
    if (entry.getGroup() != null) {
      return group(entry.getGroup());
    }
    if (value == null) {
      return new Annotations.Present();
    }
    if (value instanceof Name name) {
      return WORD_SIZES.contains(name.getText())
          ? new Annotations.Size(Types.word(name.getText()).bits())
          : new Annotations.Text(name.getText(), false);
    }
    if (value instanceof StringLiteral) {
      // Often prose for another tool, so bytes and escapes that mean nothing here are no error.
      String quoted = walk.span(value).text();
      return new Annotations.Text(
          quoted.contains("\uFFFD")
              ? quoted.substring(1, quoted.length() - 1)
              : Literals.text(walk.span(value)),
          true);
    }
    return value instanceof NumberLiteral
        ? new Annotations.Count(Literals.number(walk.span(value)))
        : verbatim(value);
  }

  /**
   * The text of an expression for another tool. The program keeps no params, so their values go in.
   */
  private Annotations.Value verbatim(Expression expression) {
    Span whole = walk.span(expression);
    StringBuilder text = new StringBuilder();
    int done = whole.start();
    for (Iterator<EObject> nodes = expression.eAllContents(); nodes.hasNext(); ) {
      if (nodes.next() instanceof Name name
          && walk.names.isValue(name)
          && !(name.eContainer() instanceof Call call && call.getCallee() == name)) {
        Expr value = walk.names.value(name);
        if (!(value instanceof Place)) {
          String literal = Globals.spelled(value);
          text.append(whole.file().text(), done, walk.span(name).start())
              .append(literal.startsWith("-") ? "(" + literal + ")" : literal);
          done = walk.span(name).end();
        }
      }
    }
    return new Annotations.Verbatim(text.append(whole.file().text(), done, whole.end()).toString());
  }

  private Annotations.Value group(AnnotationList members) {
    return new Annotations.Group(
        new Annotations(
            members.getEntries().stream()
                .map(member -> new Annotations.Annotation(key(member), plain(member)))
                .toList()));
  }

  private Refusal needs(String key, Entry entry, String what) {
    return walk.refusal(Code.BAD_ANNOTATION, entry, "`%s` needs %s".formatted(key, what));
  }
}
