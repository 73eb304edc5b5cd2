package org.loops.dsl.frontend.annotations;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.eclipse.emf.ecore.EObject;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.frontend.context.Context;
import org.loops.dsl.frontend.context.Names;
import org.loops.dsl.frontend.context.OlderSpellings;
import org.loops.dsl.frontend.expressions.ConstantReader;
import org.loops.dsl.frontend.expressions.Globals;
import org.loops.dsl.frontend.expressions.LiteralReader;
import org.loops.dsl.ir.Annotations;
import org.loops.dsl.ir.Expr;
import org.loops.dsl.ir.KnownAnnotation;
import org.loops.dsl.ir.KnownAnnotation.Form;
import org.loops.dsl.ir.Place;
import org.loops.dsl.ir.Values;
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

/** Reads annotations into values. {@link WrittenAnnotations} then checks them. */
public record AnnotationReader(Context context, Names names, ConstantReader constants) {
  private static final List<String> WORD_SIZES = List.of("u8", "u16", "u32", "u64", "u128", "u256");

  public WrittenAnnotations read(List<AnnotationList> lists) {
    List<WrittenAnnotations.Written> all = new ArrayList<>();
    for (AnnotationList list : lists) {
      if (!list.isBracketed()) {
        noteMissingBrackets(list);
      }
      for (Entry entry : list.getEntries()) {
        Span key = context.span(entry.getKey());
        context
            .attempt(
                () -> new WrittenAnnotations.Written(annotation(entry), context.span(entry), key))
            .ifPresent(all::add);
      }
    }
    return new WrittenAnnotations(all);
  }

  private void noteMissingBrackets(AnnotationList list) {
    Entry entry = list.getEntries().get(0);
    EObject target = list.eContainer();
    while (target instanceof AnnotatedStep annotated) {
      target = annotated.getStatement();
    }
    if (key(entry).equals("inline")
        && (target instanceof CountedStep || target instanceof EachStep)) {
      context.extension(context.span(list), "`#inline` without brackets");
      context.transcriber.replace(context.span(list), "#[inline]");
    } else {
      String today = "#[" + context.span(entry).text() + "]";
      context.older.replace(OlderSpellings.Kind.BARE_ANNOTATION, context.span(list), today);
    }
  }

  public String key(Entry entry) {
    return entry.getKey() instanceof Name name
        ? name.getText()
        : LiteralReader.text(context.span(entry.getKey()));
  }

  private Annotations.Annotation annotation(Entry entry) {
    String key = key(entry);
    Annotations.Value value =
        switch (KnownAnnotation.spelled(key).map(KnownAnnotation::form).orElse(Form.ANYTHING)) {
          case COUNT -> count(key, entry);
          case SIZE -> size(plain(entry));
          case MSF -> msf(entry);
          case SIZES -> sizes(entry);
          default -> plain(entry);
        };
    return new Annotations.Annotation(key, value);
  }

  private Annotations.Value count(String key, Entry entry) {
    if (entry.getValue() instanceof StringLiteral) {
      String digits = LiteralReader.text(context.span(entry.getValue()));
      if (digits.matches("[0-9]{1,18}")) {
        return new Annotations.Count(new BigInteger(digits));
      }
    } else if (entry.getValue() != null) {
      return new Annotations.Count(constants.integer(entry.getValue(), "`" + key + "`"));
    }
    return plain(entry);
  }

  private Annotations.Value msf(Entry entry) {
    return entry.getValue() instanceof Name name
            && names.isValue(name)
            && names.value(name) instanceof Place.Var msf
            && Values.isRegister(msf)
            && msf.type().equals(context.pointer)
        ? new Annotations.Reference(msf.variable())
        : plain(entry);
  }

  /** Its keys are parameters, which a rename must find. */
  private Annotations.Value sizes(Entry entry) {
    if (entry.getGroup() != null) {
      for (Entry member : entry.getGroup().getEntries()) {
        if (member.getKey() instanceof Name name && names.isValue(name)) {
          names.value(name);
        }
      }
    }
    return plain(entry);
  }

  private static Annotations.Value size(Annotations.Value value) {
    return value instanceof Annotations.Text text && WORD_SIZES.contains(text.value())
        ? new Annotations.Size(LiteralReader.word(text.value()).bits())
        : value;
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
      return size(new Annotations.Text(name.getText(), false));
    }
    if (value instanceof StringLiteral) {
      // Often prose for another tool, so bytes and escapes that mean nothing here are no error.
      String quoted = context.span(value).text();
      String inside = quoted.substring(1, quoted.length() - 1);
      String text = inside.contains("\uFFFD") ? inside : LiteralReader.text(context.span(value));
      return new Annotations.Text(text, true);
    }
    return value instanceof NumberLiteral
        ? new Annotations.Count(LiteralReader.number(context.span(value)))
        : verbatim(value);
  }

  /** The text of an expression for another tool. The IR keeps no params, so their values go in. */
  private Annotations.Value verbatim(Expression expression) {
    Span whole = context.span(expression);
    StringBuilder text = new StringBuilder();
    int done = whole.start();
    for (Iterator<EObject> nodes = expression.eAllContents(); nodes.hasNext(); ) {
      if (nodes.next() instanceof Name name
          && names.isValue(name)
          && !(name.eContainer() instanceof Call call && call.getCallee() == name)) {
        Expr value = names.value(name);
        if (!(value instanceof Place)) {
          String literal = Globals.spelled(value);
          text.append(whole.file().text(), done, context.span(name).start())
              .append(literal.startsWith("-") ? "(" + literal + ")" : literal);
          done = context.span(name).end();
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
}
