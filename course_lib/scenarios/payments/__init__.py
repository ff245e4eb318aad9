from .world import PaymentLogs

__all__ = ["PaymentLogs"]
