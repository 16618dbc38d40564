package crdin

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/parser"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindgen/kindgen/internal/rules"
)

var ruleReasons = []apiextensionsv1.FieldValueErrorReason{
	apiextensionsv1.FieldValueRequired, apiextensionsv1.FieldValueForbidden, apiextensionsv1.FieldValueInvalid, apiextensionsv1.FieldValueDuplicate,
}

var celParser = sync.OnceValue(func() *parser.Parser {
	p, _ := parser.NewParser(parser.EnableOptionalSyntax(true), parser.EnableIdentEscapeSyntax(true)) // the options are valid
	return p
})

// rules checks a schema's CEL rules, but for their types and cost, which take the server's own libraries.
func (in *inspector) rules(s *props, at site) {
	for i, rule := range s.XValidations {
		refuse := func(format string, args ...any) {
			in.refuse(at, fmt.Sprintf("x-kubernetes-validations[%d]", i), format, args...)
		}
		message := strings.TrimSpace(rule.Message)
		if strings.ContainsAny(message, "\r\n") || message == "" && (rule.Message != "" || strings.ContainsAny(strings.TrimSpace(rule.Rule), "\r\n")) {
			refuse("needs a message of one line")
		}
		if rule.Reason != nil && !slices.Contains(ruleReasons, *rule.Reason) {
			refuse("has the unknown reason %q", *rule.Reason)
		}
		tree, problems := celParser().Parse(common.NewTextSource(rule.Rule))
		if errs := problems.GetErrors(); len(errs) > 0 {
			refuse("is not CEL: %.200s", errs[0].Message)
			continue
		}
		nodes := ast.MatchDescendants(ast.NavigateAST(tree), ast.AllMatcher())
		readsOld := slices.ContainsFunc(nodes, func(e ast.NavigableExpr) bool { return e.AsIdent() == "oldSelf" })
		if readsOld && at.unkeyed {
			refuse("reads oldSelf below a list that is not of the type map")
		} else if !readsOld && rule.OptionalOldSelf != nil {
			refuse("has optionalOldSelf, and does not read oldSelf")
		}
		for _, e := range nodes {
			if _, lacking := selected(e, s, len(at.names) == 0); lacking != "" {
				refuse("reads the field %s, which the schema does not have", lacking)
			}
		}
	}
}

// selected returns the schema of an expression such as self.a.b, or else the field in it that its object lacks.
func selected(e ast.Expr, self *props, isRoot bool) (s *props, lacking string) {
	if e.AsIdent() == "self" {
		return self, ""
	} else if e.Kind() != ast.SelectKind {
		return nil, ""
	}
	holder, _ := selected(e.AsSelect().Operand(), self, isRoot)
	if holder == nil || holder.Type != "object" || holder.AdditionalProperties != nil {
		return nil, ""
	}
	wanted := e.AsSelect().FieldName()
	if (holder.XEmbeddedResource || isRoot && holder == self) && isResourceField(wanted) {
		return nil, ""
	}
	for name, member := range holder.Properties {
		if name == wanted || rules.Escape(name) == wanted {
			return &member, ""
		}
	}
	return nil, wanted
}

// isResourceField reports whether every resource has a field of this name, listed or not.
func isResourceField(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}
