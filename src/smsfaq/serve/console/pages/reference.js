// This is a file of its own because the content security policy forbids inline scripts.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#reference", validatorUrl: null });
