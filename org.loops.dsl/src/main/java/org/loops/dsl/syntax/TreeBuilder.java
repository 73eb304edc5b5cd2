package org.loops.dsl.syntax;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.antlr.runtime.IntStream;
import org.antlr.runtime.RecognitionException;
import org.antlr.runtime.Token;
import org.eclipse.emf.ecore.EClass;
import org.eclipse.emf.ecore.EClassifier;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.util.InternalEList;
import org.eclipse.xtext.AbstractRule;
import org.eclipse.xtext.Action;
import org.eclipse.xtext.Grammar;
import org.eclipse.xtext.RuleCall;
import org.eclipse.xtext.parser.antlr.AntlrDatatypeRuleToken;
import org.loops.dsl.diagnostics.Span;
import org.loops.dsl.syntax.ast.AstFactory;
import org.loops.dsl.syntax.ast.Chain;
import org.loops.dsl.syntax.ast.CountedStep;
import org.loops.dsl.syntax.ast.EachStep;
import org.loops.dsl.syntax.ast.Name;
import org.loops.dsl.syntax.parser.antlr.internal.InternalJasminParser;
import org.loops.dsl.syntax.services.JasminGrammarAccess;

/**
 * The generated parser, made to build only the tree and a span for each node. Xtext's node model
 * would take most of the time and memory. It stops at the first token that it cannot take.
 */
final class TreeBuilder extends InternalJasminParser {
  /** What a block is a list of. */
  enum Unit {
    ITEM,
    STATEMENT
  }

  /**
   * Where parsing stopped.
   *
   * @param unit the innermost statement or item that was being read
   * @param start the first token of that unit
   * @param at the token that cannot stand there
   * @param enclosed whether a closing brace could end the list that the unit is in
   */
  record Failure(Unit unit, int start, int at, boolean enclosed) {}

  private static final class Stuck extends RuntimeException {
    private static final long serialVersionUID = 1;

    Stuck() {
      super(null, null, false, false);
    }
  }

  /** A rule that is being read, from the token {@code start} on. */
  private record Frame(AbstractRule rule, int start, int nesting, Frame caller) {}

  private final Tokens tokens;
  private final JasminGrammarAccess grammar;
  private final Map<EObject, Span> spans;
  private final Set<AbstractRule> nestingRules;
  private Frame frame;

  TreeBuilder(Tokens tokens, JasminGrammarAccess grammar, Map<EObject, Span> spans) {
    super(tokens, grammar);
    this.tokens = tokens;
    this.grammar = grammar;
    this.spans = spans;
    this.nestingRules =
        Set.of(
            grammar.getItemRule(),
            grammar.getStepRule(),
            grammar.getEntryRule(),
            grammar.getExpressionRule(),
            grammar.getProductRule());
  }

  /** Reads one unit from that token on. If it gives nothing, {@link #failure} says why. */
  Optional<EObject> read(Unit unit, int start) {
    tokens.restart(start);
    AbstractRule rule = unit == Unit.ITEM ? grammar.getItemRule() : grammar.getStepRule();
    frame = new Frame(rule, start, 0, null);
    try {
      EObject node = unit == Unit.ITEM ? ruleItem() : ruleStep();
      finish(node);
      return Optional.of(node);
    } catch (Stuck | RecognitionException stuck) {
      return Optional.empty();
    }
  }

  Failure failure() {
    int at = tokens.farthest();
    boolean pastBrace =
        tokens.index() > 0 && Set.of("{", "}", ";").contains(tokens.text(tokens.index() - 1));
    if (frame.rule() == grammar.getBodyRule() && tokens.index() > frame.start()) {
      return new Failure(Unit.STATEMENT, tokens.index(), at, true);
    }
    if (frame.rule() == grammar.getNamespaceRule()
        && (pastBrace || tokens.index() > frame.start() + 2)) {
      return new Failure(Unit.ITEM, tokens.index(), at, true);
    }
    Frame unit = frame;
    while (unit.caller() != null && !isListed(unit)) {
      unit = unit.caller();
    }
    Unit kind = unit.rule() == grammar.getStepRule() ? Unit.STATEMENT : Unit.ITEM;
    return new Failure(kind, unit.start(), at, unit.caller() != null);
  }

  private boolean isListed(Frame unit) {
    AbstractRule list = unit.caller().rule();
    return list == grammar.getBodyRule()
        || (list == grammar.getNamespaceRule() && unit.rule() == grammar.getItemRule());
  }

  /** Only the node model looks a rule up by its name. */
  @Override
  protected void registerRules(Grammar unused) {}

  @Override
  public void recover(IntStream input, RecognitionException cause) {
    throw new Stuck();
  }

  @Override
  protected Object recoverFromMismatchedToken(
      IntStream input, int type, org.antlr.runtime.BitSet follow) {
    throw new Stuck();
  }

  @Override
  protected void newCompositeNode(EObject call) {
    AbstractRule rule = ((RuleCall) call).getRule();
    int nesting = frame.nesting() + (rule == frame.rule() || nestingRules.contains(rule) ? 1 : 0);
    if (nesting > Limits.NESTING) {
      throw Limits.exceeded(
          tokens.span(tokens.index()), "the nesting here", Limits.NESTING, "levels");
    }
    frame = new Frame(rule, tokens.index(), nesting, frame);
  }

  @Override
  protected void afterParserOrEnumRuleCall() {
    frame = frame.caller();
  }

  @Override
  protected void newLeafNode(Token token, EObject element) {}

  @Override
  protected EObject createModelElement(EClassifier type) {
    return AstFactory.eINSTANCE.create((EClass) type);
  }

  @Override
  protected EObject createModelElement(AbstractRule rule) {
    return createModelElement(rule.getType().getClassifier());
  }

  @Override
  protected EObject createModelElementForParent(AbstractRule rule) {
    return createModelElement(rule);
  }

  @Override
  protected EObject forceCreateModelElement(Action action, EObject previous) {
    return createModelElement(action.getType().getClassifier());
  }

  @Override
  protected EObject forceCreateModelElementAndSet(Action action, EObject previous) {
    EObject node = forceCreateModelElement(action, previous);
    set(node, action.getFeature(), previous, null);
    return node;
  }

  @Override
  protected void set(EObject node, String feature, Object value, String rule) {
    node.eSet(node.eClass().getEStructuralFeature(feature), converted(value));
  }

  @Override
  protected void set(EObject node, String feature, boolean value, String rule) {
    set(node, feature, (Object) value, rule);
  }

  @Override
  protected void setWithLastConsumed(EObject node, String feature, Object value, String rule) {
    set(node, feature, value, rule);
  }

  @Override
  protected void setWithLastConsumed(EObject node, String feature, boolean value, String rule) {
    set(node, feature, value, rule);
  }

  @Override
  @SuppressWarnings("unchecked") // The grammar adds only to lists, and only what they hold.
  protected void add(EObject node, String feature, Object value, String rule) {
    ((InternalEList<Object>) node.eGet(node.eClass().getEStructuralFeature(feature)))
        .addUnique(converted(value));
  }

  private Object converted(Object value) {
    if (value instanceof EObject child) {
      finish(child);
    } else if (value instanceof AntlrDatatypeRuleToken name) {
      return name.getText().replace(" ", "");
    } else if (value instanceof Token token) {
      return token.getText();
    }
    return value;
  }

  /** A node is handed on as soon as it is complete, while its rule is still the current one. */
  private void finish(EObject node) {
    Span span = tokens.span(frame.start(), tokens.index());
    spans.put(node, span);
    if (node instanceof Chain chain && chain.getOperands().size() >= Limits.OPERANDS) {
      throw Limits.exceeded(span, "this expression", Limits.OPERANDS, "operands");
    }
    if (node instanceof Name name && name.getText().length() > Limits.NAME_LENGTH) {
      throw Limits.exceeded(span, "this name", Limits.NAME_LENGTH, "characters");
    }
    if (node instanceof CountedStep || node instanceof EachStep) {
      SpillClauses.recognise(node, spans);
    }
  }
}
